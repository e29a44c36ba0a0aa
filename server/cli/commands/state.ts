import type { StateReport } from "../../../shared/queries/commands/state.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import { errorLine, NO_MACHINE, refuseUnloaded } from "../run-errors.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, paint, table, warn, write, writeJson } from "../terminal.ts";
import { uncertainLines } from "../uncertain.ts";

function machineText({ json, text }: StateReport, id: string): string {
  const { status, mounted, uncertain } = json.machines[id];
  const notes = mounted === false ? `${status}, not mounted here` : status;
  const heading = line(`${id}: `, paint("blue", text[id].state), paint("dim", ` (${notes})`));
  return (
    line() +
    heading +
    uncertainLines(uncertain) +
    table(text[id].values.map(([key, value]) => [paint("dim", `  ${key}`), value]))
  );
}

export async function state(name: string, options: CommonOptions & { at?: number; frame?: number }): Promise<void> {
  const session = Session.open(options);
  const run = await session.find(name);
  const { machine, at: seq, frame } = options;
  const report = await session.queries.state({ run: run.id, machine, seq, frame });
  const { json } = report;
  const ids = Object.keys(json.machines);
  const hasNoMachine = !json.error && ids.length === 0;
  if (options.json) {
    await writeJson(json);
    if (hasNoMachine) warn(`foldback: ${NO_MACHINE}`);
    return refuseUnloaded(json.error);
  }
  refuseUnloaded(json.error);
  let output = line(paint("bold", runName(run)), json.seq < 0 ? " at the start" : ` at row ${json.seq}`);
  for (const id of ids) output += machineText(report, id);
  if (json.error) output += line() + errorLine(json.error);
  if (hasNoMachine) output += line(NO_MACHINE);
  return write(output);
}
