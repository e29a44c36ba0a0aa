import { searchRows } from "../../analysis/search/search-rows.ts";
import { ABSENT, valueAt } from "../../values/entries.ts";
import { FoldbackError } from "../../values/error.ts";
import { fromJson, toJson } from "../../values/json.ts";
import { countUpTo } from "../../values/sorted.ts";
import { wholeValueOf } from "../../values/whole-value.ts";
import type { Queries } from "../catalogue.ts";
import { chooseMachine } from "../choose-machine.ts";
import type { ValueAddress } from "../page/row-queries.ts";
import { queriesOver } from "../queries-over.ts";
import type { MachineAddress, MomentAddress } from "../query.ts";
import { inputTree } from "../views/actor-input.ts";
import type { ValueRoot } from "../views/moment.ts";
import type { Report, ReportedMachine } from "./report.ts";
import type { ReportedActor } from "./report-actors.ts";
import { actorMachineView, actorStateAt, actorValuesAt } from "./stored-actors.ts";
import { storedTaskQueries } from "./stored-tasks.ts";

function valuesAt({ values }: ReportedMachine, position: number): Record<ValueRoot, unknown> {
  const [payload, context, output] = fromJson(values[position]) as unknown[];
  return { payload, context, output };
}

/** What is left of a machine's answers for a question that is about no machine. */
function withoutMachine(reported: ReportedMachine): ReportedMachine {
  const noFate = { events: "", fate: null, destination: null, state: "", breach: null };
  return {
    ...reported,
    id: null,
    lintFindings: [],
    searched: undefined,
    lines: reported.lines.map((line) => ({ ...line, ...noFate, brief: line.payload ?? "" })),
    moments: reported.moments.map((moment) => ({ ...moment, machine: null, state: null, explanation: null })),
  };
}

/** The catalogue as an exported page has it: answered from a report, and refusing what that doesn't hold. */
export function storedQueries(report: Report): Queries {
  const { view, machines, actors } = report;
  const inputs = Object.fromEntries(fromJson(report.inputs) as [string, unknown][]);
  let rowsOnly: ReportedMachine | undefined;
  function machineOf({ machine }: MachineAddress): ReportedMachine {
    const chosen = view.system ? machines[0] : chooseMachine(machines, machine);
    if (chosen) return chosen;
    rowsOnly ??= withoutMachine(machines[0]);
    return rowsOnly;
  }

  const actorOf = ({ machine }: MachineAddress): ReportedActor | undefined => chooseMachine(actors, machine);
  const positionOf = ({ seq }: MomentAddress): number => countUpTo(view.seqs, seq ?? Number.POSITIVE_INFINITY);

  function storedValue(address: ValueAddress): unknown {
    const actor = actorOf(address);
    const position = positionOf(address);
    const values = { inputs, ...valuesAt(machineOf(address), position), ...(actor && actorValuesAt(actor, position)) };
    return valueAt(values, address.path);
  }

  const stored: Partial<Queries> = {
    ...storedTaskQueries(report.tasks),
    open: async () => view,
    pause: async () => {},
    history: async () => report.history,
    findings: async () => report.findings,
    checkAhead: async () => true,
    checkRun: async () => report.check,
    doubts: async () => report.doubts,
    lintFindings: async (address) => machineOf(address).lintFindings,
    locate: async () => null,
    async machine(address) {
      const actor = actorOf(address);
      return actor && view.system ? actorMachineView(view.system, actor) : null;
    },
    async moment(address) {
      const moment = machineOf(address).moments[positionOf(address)];
      const actor = actorOf(address);
      return actor ? { ...moment, machine: actor.id, state: actorStateAt(actor, moment.position) } : moment;
    },
    actorInput: async ({ actor, opened }) => inputTree(actor, inputs[actor], opened),
    lines: async (input) => input.indexes.flatMap((index) => machineOf(input).lines[index] ?? []),
    async valueText(input) {
      const value = storedValue(input);
      return JSON.stringify(toJson(value === ABSENT ? null : value), null, 2);
    },
    wholeValue: async (input) => wholeValueOf(storedValue(input)),
    async search(input) {
      const machine = machineOf(input);
      const rows = machine.moments.flatMap(({ row, seq, position }) => {
        if (!row) return [];
        const { actor, sender } = machine.lines[position - 1];
        return [{ ...row.key, actor, sender, seq, payload: valuesAt(machine, position).payload }];
      });
      return searchRows(rows, machine.searched, input.filter);
    },
    async seqTouching({ id, direction, ...address }) {
      const { moments } = machineOf(address);
      const from = positionOf(address);
      const ahead = direction === 1 ? moments.slice(from + 1) : moments.slice(0, from).reverse();
      const actor = actorOf(address);
      const found = ahead.find((moment) => {
        const state = actor ? actorStateAt(actor, moment.position) : moment.state;
        return state?.taken.includes(id) || state?.entered.includes(id);
      });
      return found?.seq ?? null;
    },
  };

  return queriesOver(async (name, input) => {
    const answer = stored[name] as ((input: unknown) => Promise<unknown>) | undefined;
    if (!answer) throw new FoldbackError("NOT_FOUND", "An exported page can't answer this. Open the run in Foldback.");
    return answer(input);
  });
}
