import { CALM_KINDS } from "../../../shared/analysis/finding-kinds.ts";
import { refuseUnknownMachine } from "../../../shared/replay/unknown-machine.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, paint, write, writeJson } from "../terminal.ts";
import { refuseUnloaded } from "./state.ts";

export async function why(name: string, options: CommonOptions): Promise<void> {
  const session = await Session.open(options);
  const { id: run } = await session.find(name);
  const all = await session.inspector.why(run);
  const machines = [...new Set(all.flatMap(({ machine }) => machine ?? []))];
  refuseUnknownMachine(machines, options.machine);
  const findings = all.filter(({ machine }) => machine === null || (options.machine ?? machine) === machine);
  const [unloaded] = findings
    .filter(({ kind }) => kind === "workflow-failed")
    .map(({ code = "", message, seq }) => ({ code, message, seq }));
  if (options.json) {
    const place = ({ location }: (typeof findings)[number]): object =>
      location ? { file: location.file, line: location.line } : {};
    await writeJson({
      run,
      findings: findings.map((each) => ({ ...each, text: undefined, location: undefined, ...place(each) })),
    });
    return refuseUnloaded(unloaded);
  }
  refuseUnloaded(unloaded);
  const blocks = findings.map(({ kind, machine, message, command, awaits = [], location }) => {
    const commands = new Set(
      [command, ...awaits.map((awaited) => awaited.command)].filter((each) => each !== undefined),
    );
    const label = machines.length > 1 && machine !== null ? `${kind} (${machine})` : kind;
    return [
      line(paint(kind === "final" ? "green" : CALM_KINDS.includes(kind) ? "blue" : "yellow", label), ": ", message),
      location ? line(paint("dim", `  at ${location.file}:${location.line}`)) : "",
      ...[...commands].map((each) => line(`  ${each}`)),
    ].join("");
  });
  return write(blocks.join(""));
}
