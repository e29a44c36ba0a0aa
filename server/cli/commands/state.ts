import { FoldbackError } from "../../../shared/error.ts";
import type { RunError } from "../../../shared/replay/replay.ts";
import { runName } from "../../../shared/rows/lineage.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, paint, table, warn, write, writeJson } from "../terminal.ts";

/** Without its workflow there is no state to give, so the command fails, after it has printed what it can. */
export function refuseUnloaded(error: RunError | null | undefined): void {
  const unloaded = [
    "WORKFLOW_MISSING",
    "WORKFLOW_COMPILE_FAILED",
    "WORKFLOW_IMPORT_FAILED",
    "OUTSIDE_PROJECT",
    "XSTATE_UNSUPPORTED",
    "LIMIT_EXCEEDED",
  ];
  if (error && (unloaded.includes(error.code) || (error.code === "WORKFLOW_NEVER_ENDS" && error.seq === undefined))) {
    throw new FoldbackError(error.code, error.message);
  }
}

export function errorLine({ code, message }: RunError): string {
  return line(paint("red", code), " ", message);
}

export const NO_MACHINE =
  "The workflow mounts no machine in this run, so there are only rows. Call useSmithersMachine() in it to get states.";

export async function state(name: string, options: CommonOptions & { at?: number; frame?: number }): Promise<void> {
  const session = await Session.open(options);
  const run = await session.find(name);
  const { json, text } = await session.inspector.state(
    { run: run.id, machine: options.machine, seq: options.at },
    options.frame,
  );
  if (options.json) {
    await writeJson(json);
    if (!json.error && Object.keys(text).length === 0) warn(`foldback: ${NO_MACHINE}`);
    return refuseUnloaded(json.error);
  }
  refuseUnloaded(json.error);
  let output = line(paint("bold", runName(run)), json.seq < 0 ? " at the start" : ` at row ${json.seq}`);
  for (const [id, { state: where, values }] of Object.entries(text)) {
    const { status, mounted } = json.machines[id];
    output +=
      line() +
      line(
        `${id}: `,
        paint("blue", where),
        paint("dim", ` (${status}${mounted === false ? ", not mounted here" : ""})`),
      );
    output += table(values.map(([key, value]) => [paint("dim", `  ${key}`), value]));
  }
  if (json.error) output += line() + errorLine(json.error);
  else if (Object.keys(text).length === 0) output += line(NO_MACHINE);
  return write(output);
}
