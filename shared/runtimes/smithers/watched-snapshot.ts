import { type AnyMachineSnapshot, matchesState, type StateValue } from "xstate";
import type { MutationGuard } from "../../fold/mutation-guard.ts";
import type { Outcome } from "../../replay/fold-result.ts";
import type { ReadLog } from "../../replay/read-log.ts";

const FOLLOWS_CONFIGURATION = new Set<unknown>(["value", "status", "tags", "hasTag", "getMeta"]);

const hasMoved = (outcome: Outcome, previous: Outcome): boolean => outcome.configuration !== previous.configuration;
const mayHaveChanged = (outcome: Outcome, previous: Outcome): boolean =>
  outcome.fate === "moved" || outcome.fate === "updated" || hasMoved(outcome, previous);

/** The snapshot that a render gets. It changes with the rows, so each look at it is noted. */
export function watchedSnapshot(
  machine: string,
  snapshot: AnyMachineSnapshot,
  reads: ReadLog,
  lent: MutationGuard,
): AnyMachineSnapshot {
  function matches(state: StateValue): boolean {
    const answer = snapshot.matches(state as never);
    const answersOtherwise = ({ configuration }: Outcome): boolean =>
      !configuration || matchesState(state, configuration.value) !== answer;
    reads.noteSnapshot(`matches ${JSON.stringify(state)}`, {
      machine,
      changes: (outcome, previous) => hasMoved(outcome, previous) && answersOtherwise(outcome),
    });
    return answer;
  }

  return new Proxy(snapshot, {
    get: (_, key) => {
      if (key === "matches") return matches;
      if (FOLLOWS_CONFIGURATION.has(key)) reads.noteSnapshot("configuration", { machine, changes: hasMoved });
      else reads.noteSnapshot("anything", { machine, changes: mayHaveChanged });
      if (key === "context" || key === "output") lent.note([snapshot[key]]);
      return Reflect.get(snapshot, key);
    },
  });
}
