import { CALM_KINDS, type Finding, type FindingKind } from "../../../shared/replay/finding.ts";
import { refuseUnloaded } from "../run-errors.ts";
import { type CommonOptions, Session } from "../session.ts";
import { type Colour, line, paint, write, writeJson } from "../terminal.ts";
import { uncertainMachines } from "../uncertain.ts";

function colourOf(kind: FindingKind): Colour {
  if (kind === "final") return "green";
  return CALM_KINDS.includes(kind) ? "blue" : "yellow";
}

function findingText(
  { kind, machine, message, command, awaits = [], location }: Finding,
  namesMachine: boolean,
): string {
  const label = namesMachine && machine !== null ? `${kind} (${machine})` : kind;
  let text = line(paint(colourOf(kind), label), ": ", message);
  if (location) text += line(paint("dim", `  at ${location.file}:${location.line}`));
  for (const each of new Set([command, ...awaits.map((awaited) => awaited.command)])) {
    if (each !== undefined) text += line(`  ${each}`);
  }
  return text;
}

export async function why(name: string, options: CommonOptions): Promise<void> {
  const session = Session.open(options);
  const { id: run } = await session.find(name);
  const { json, findings, hasSeveralMachines, error } = await session.queries.why({ run, machine: options.machine });
  if (options.json) {
    await writeJson(json);
    return refuseUnloaded(error);
  }
  refuseUnloaded(error);
  return write(
    uncertainMachines(json.uncertain) + findings.map((finding) => findingText(finding, hasSeveralMachines)).join(""),
  );
}
