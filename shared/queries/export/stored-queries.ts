import { searchRows } from "../../analysis/search/search-rows.ts";
import { valueAt } from "../../values/entries.ts";
import { FoldbackError } from "../../values/error.ts";
import { countUpTo } from "../../values/sorted.ts";
import type { Queries } from "../catalogue.ts";
import { chooseMachine } from "../choose-machine.ts";
import { queriesOver } from "../queries-over.ts";
import type { MachineAddress, MomentAddress } from "../query.ts";
import type { Report, ReportedMachine } from "./report.ts";

/** The catalogue as an exported page has it: answered from a report, and refusing what that doesn't hold. */
export function storedQueries(report: Report): Queries {
  const { view, machines } = report;
  const machineOf = ({ machine }: MachineAddress): ReportedMachine => chooseMachine(machines, machine) ?? machines[0];
  const positionOf = ({ seq }: MomentAddress): number => countUpTo(view.seqs, seq ?? Number.POSITIVE_INFINITY);

  const stored: Partial<Queries> = {
    open: async () => view,
    pause: async () => {},
    history: async () => report.history,
    findings: async () => report.findings,
    checkRun: async () => report.check,
    lintFindings: async (address) => machineOf(address).lintFindings,
    locate: async () => null,
    moment: async (address) => machineOf(address).moments[positionOf(address)],
    lines: async (input) => input.indexes.flatMap((index) => machineOf(input).lines[index] ?? []),
    async valueText(input) {
      const values = machineOf(input).values[positionOf(input)];
      return JSON.stringify(valueAt(values, input.path), null, 2);
    },
    async search(input) {
      const { moments, values, searched } = machineOf(input);
      const rows = moments.flatMap(({ row, seq, position }) =>
        row ? [{ ...row.key, seq, payload: values[position].payload }] : [],
      );
      return searchRows(rows, searched, input.filter);
    },
    async seqTouching({ id, direction, ...address }) {
      const { moments } = machineOf(address);
      const from = positionOf(address);
      const ahead = direction === 1 ? moments.slice(from + 1) : moments.slice(0, from).reverse();
      return ahead.find(({ state }) => state?.taken.includes(id) || state?.entered.includes(id))?.seq ?? null;
    },
  };

  return queriesOver(async (name, input) => {
    const answer = stored[name] as ((input: unknown) => Promise<unknown>) | undefined;
    if (!answer) throw new FoldbackError("NOT_FOUND", "An exported page can't answer this. Open the run in Foldback.");
    return answer(input);
  });
}
