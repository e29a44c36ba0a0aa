import { FATES } from "../../../shared/replay/fate.ts";
import { listOf, textOf } from "../../../shared/values/sentence.ts";
import { timeOfDay } from "../../controls/time-of-day.ts";
import type { Band } from "./bands.ts";

/** What is under the pointer, from what the timeline already holds. No user code runs for it. */
export function describeRow(bands: Band[], { view }: Band, position: number): string[] {
  const seq = position === 0 ? -1 : view.seqs[position - 1];
  const own = bands.filter((band) => band.view === view);
  const machine = own.find((band) => band.kind === "rows")?.machine;
  const fate = FATES[machine?.fates[position - 1] ?? -1];
  const states = own.flatMap((band) => {
    if (band.kind !== "lane") return [];
    const state = band.lane.stateOf[band.machine.configurationNumbers[position]];
    return band.lane.states[state]?.label ?? [];
  });
  const notes = own.flatMap((band) =>
    band.kind === "notes" ? band.notes.filter((note) => note.seq === seq).map(({ text }) => text) : [],
  );
  const running = own.flatMap((band) => (band.kind === "tasks" ? band.blocks : []));
  const tasks = running.filter(({ start, end }) => start <= position && position < end).map(({ label }) => label);
  const time = position > 0 ? timeOfDay(view.times[position - 1]) : undefined;
  return [
    [position === 0 ? "The start" : `Row ${seq}`, fate, time].filter(Boolean).join(" · "),
    states.join(", "),
    textOf(listOf(tasks)),
    ...notes,
  ].filter(Boolean);
}
