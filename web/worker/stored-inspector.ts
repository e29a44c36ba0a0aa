import type { Place } from "../../shared/replay/inspector.ts";
import type { InspectorApi } from "../../shared/replay/supervisor.ts";
import type { Report } from "../../shared/replay/views/report.ts";
import { type RowKey, sourceName } from "../../shared/rows/row.ts";
import { countUpTo } from "../../shared/sorted.ts";
import { valueAt } from "../../shared/values/entries.ts";
import { literally } from "../../shared/values/literally.ts";

/** The answers that an exported page has. Controls that would need any other are not shown there. */
export function storedInspector(report: Report): InspectorApi {
  const { view } = report;
  const machineOf = ({ machine }: Place): Report["machines"][number] =>
    report.machines.find(({ id }) => id === machine) ?? report.machines[0];
  const positionOf = ({ seq }: Place): number => countUpTo(view.seqs, seq ?? Number.POSITIVE_INFINITY);

  const stored: Partial<InspectorApi> = {
    open: async () => view,
    history: async () => report.history,
    why: async () => report.why,
    check: async () => report.check,
    findings: async (subject) => machineOf(subject).findings,
    locate: async () => null,
    moment: async (place) => machineOf(place).moments[positionOf(place)],
    lines: async (subject, indexes) => indexes.flatMap((index) => machineOf(subject).lines[index] ?? []),
    valueText: async (place, path) =>
      JSON.stringify(valueAt(machineOf(place).values[positionOf(place)], path), null, 2),
    async search(subject, { text, fates, source }) {
      const { lines, moments, values } = machineOf(subject);
      const pattern = new RegExp(literally(text.trim()), "i");
      const passing = lines.flatMap(({ fate, name, events }, index) => {
        const passes =
          (fates.length === 0 || fates.some((each) => each === fate)) &&
          (source === null || sourceName(moments[index + 1].row?.key as RowKey) === source) &&
          pattern.test(`${name} ${events} ${JSON.stringify(valueAt(values[index + 1], ["payload"]))}`);
        return passes ? [index] : [];
      });
      return Int32Array.from(passing);
    },
    async seqTouching(place, id, direction) {
      const { moments } = machineOf(place);
      const from = positionOf(place);
      const ahead = direction === 1 ? moments.slice(from + 1) : moments.slice(0, from).reverse();
      return ahead.find(({ state }) => state?.taken.includes(id) || state?.entered.includes(id))?.seq ?? null;
    },
  };
  return stored as InspectorApi;
}
