import { matchesState, type StateValue } from "xstate";
import { jobOf } from "../../fold/user-code-monitor.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { FoldbackError, messageOf } from "../../values/error.ts";
import { readOnly } from "../../values/read-only.ts";

/** What an expression can use, in the order of `valuesAt`. */
const NAMES = ["context", "value", "status", "matches", "seq", "payload", "event"];

function invalid(reason: string): FoldbackError {
  return new FoldbackError("EXPRESSION_INVALID", `The expression ${reason}`);
}

function compile(expression: string): (...values: unknown[]) => unknown {
  try {
    return new Function(...NAMES, `"use strict"; return (${expression}\n)`) as () => unknown;
  } catch (error) {
    throw invalid(`doesn't parse: ${messageOf(error)}`);
  }
}

/** The first position at which a JavaScript expression holds. Where it throws, it doesn't. */
export function firstWhere(replay: Replay, timeline: MachineTimeline, expression: string): number | undefined {
  const { monitor } = replay;
  const job = jobOf(replay.scope.runId, "expression", expression);
  if (monitor.hangsOf(job).length > 0) throw invalid("did not return, and was stopped.");
  const holds = compile(expression);
  const readsPayload = /\bpayload\b/.test(expression);
  const readsEvent = /\bevent\b/.test(expression);

  function valuesAt(position: number, cursor: Cursor): unknown[] {
    const { value, status } = cursor.configuration;
    const seq = replay.seqAt(position);
    const matches = (state: StateValue): boolean => matchesState(state, value);
    const payload = readsPayload ? readOnly(replay.rows[position - 1]?.payload, ["payload"]) : undefined;
    const event = readsEvent ? readOnly(timeline.eventsAt(position).at(-1), ["event"]) : undefined;
    return [readOnly(cursor.context, ["context"]), readOnly(value, ["value"]), status, matches, seq, payload, event];
  }

  let firstError: unknown;
  let everEvaluated = false;
  function holdsAt(position: number, cursor: Cursor): boolean {
    const values = valuesAt(position, cursor);
    monitor.tick();
    try {
      const answer = Boolean(holds(...values));
      everEvaluated = true;
      return answer;
    } catch (error) {
      firstError ??= error;
      return false;
    }
  }

  const position = monitor.run(job, { folding: false }, () => timeline.scan(0, replay.rows.length, holdsAt));
  if (!everEvaluated && firstError !== undefined) {
    throw invalid(`fails at every row: ${messageOf(firstError)}. It can use ${NAMES.join(", ")}.`);
  }
  return position;
}
