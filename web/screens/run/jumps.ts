import { stateName } from "../../../shared/machine/chart.ts";
import type { MachineView, RunView } from "../../../shared/queries/views/run-view.ts";
import { FATE_NUMBERS, NO_EFFECT_FATES } from "../../../shared/replay/fate.ts";
import { countsUpTo } from "../../../shared/replay/visits.ts";
import { listOf, textOf } from "../../../shared/values/sentence.ts";
import { toast, toastFailure } from "../../controls/toast.tsx";
import type { Command } from "../../state/commands.ts";
import { jump } from "../../state/route.ts";
import type { RunSession } from "../../state/run-session.ts";
import { queries } from "../../state/worker/queries.ts";

const NO_EFFECT = new Set(NO_EFFECT_FATES.map((fate) => FATE_NUMBERS[fate]));

/** The row may have gone to another actor than the one that was asked about, which then stays on screen. */
function arrive(session: RunSession, seq: number | null, otherwise: string): void {
  const { view, moment } = session.store.getState();
  // A jump that works also takes away what was said of an earlier one.
  toast(seq === null ? otherwise : null);
  if (seq !== null) jump({ at: seq, ...(view?.system && moment?.machine && { machine: moment.machine }) });
}

/** To the next or previous row that failed or had no effect. At either end, the search wraps around. */
function toNoEffect(session: RunSession, { seqs, system }: RunView, machine: MachineView, direction: 1 | -1): void {
  const { fates } = system ?? machine;
  const here = (session.store.getState().moment?.position ?? 0) - 1;
  const from = here < 0 && direction < 0 ? 0 : here;
  for (let step = 1; step <= fates.length; step++) {
    const index = (from + direction * step + fates.length) % fates.length;
    if (!NO_EFFECT.has(fates[index])) continue;
    jump({ at: seqs[index] });
    return;
  }
  toast("No row went without effect.");
}

/** To the next or previous row that enters the state, or takes the transition. */
export function toVisit(session: RunSession, id: string, direction: 1 | -1): void {
  const { run, machine, seq } = session.store.getState().moment ?? session.playhead;
  queries
    .seqTouching({ run, machine, seq, id, direction })
    .then((found) => arrive(session, found, `There is no ${direction > 0 ? "later" : "earlier"} visit.`), toastFailure);
}

export function toWhere(session: RunSession, expression: string): void {
  const { run, machine } = session.store.getState().moment ?? session.playhead;
  queries.seqWhere({ run, machine, expression }).then(({ seq, unknownPaths }) => {
    const unknown = unknownPaths.length > 0 ? `No row has ${textOf(listOf(unknownPaths, "or"))}.` : "";
    arrive(session, seq, `${expression} holds at no row. ${unknown}`);
    if (seq !== null && unknown) toast(unknown);
  }, toastFailure);
}

export function jumpCommands(session: RunSession, view: RunView, machine: MachineView | undefined): Command[] {
  if (!machine) return [];
  const counts = countsUpTo(machine.visits);
  const visited = machine.chart.states.filter(({ id, parent }) => parent !== null && counts.states[id] > 0);
  return [
    { title: "Next row that had no effect", keys: ["n"], run: () => toNoEffect(session, view, machine, 1) },
    { title: "Previous row that had no effect", keys: ["p", "N"], run: () => toNoEffect(session, view, machine, -1) },
    ...visited.map((state) => ({
      title: `Next entry into ${stateName(state)}`,
      run: () => toVisit(session, state.id, 1),
    })),
  ];
}
