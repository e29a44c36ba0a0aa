import type { StateReport } from "../../../shared/queries/commands/state.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import { textOf } from "../../../shared/values/sentence.ts";
import { errorLine, refuseUnloaded } from "../run-errors.ts";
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
  const { json, noMachine } = report;
  const ids = Object.keys(json.machines);
  const hasNoState = !json.error && ids.length === 0;
  const whyNone = noMachine ? textOf(noMachine) : `${machine ?? "Its machine"} has not started by then.`;
  if (options.json) {
    await writeJson(json);
    if (hasNoState) warn(`foldback: ${whyNone}`);
    return refuseUnloaded(json.error);
  }
  refuseUnloaded(json.error);
  let output = line(paint("bold", runName(run)), json.seq < 0 ? " at the start" : ` at row ${json.seq}`);
  for (const id of ids) output += machineText(report, id);
  if (json.error) output += line() + errorLine(json.error);
  if (hasNoState) output += line(whyNone);
  return write(output);
}
