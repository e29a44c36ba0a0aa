import type { StateValue } from "xstate";
import { jobOf } from "../../fold/user-code-monitor.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { ABSENT, formatPath, type Path, valueAt } from "../../values/entries.ts";
import { FoldbackError, messageOf } from "../../values/error.ts";
import { readOnly } from "../../values/read-only.ts";
import { listOf, textOf } from "../../values/sentence.ts";
import { StateMatcher } from "./state-matcher.ts";

/** What an expression can use, in the order of `valuesAt`. */
const NAMES = ["context", "value", "status", "matches", "seq", "payload", "event"];

/** An expression may read any number of paths, and each that is looked for takes a pass over the run. */
const MOST_PATHS_SOUGHT = 20;

export interface WhereResult {
  /** The first position at which the expression holds. */
  position: number | undefined;
  /** What it read that no row has, which is most likely misspelt. */
  unknownPaths: string[];
}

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

/** Tries a JavaScript expression at each position. Where it throws, it doesn't hold. */
export function firstWhere(replay: Replay, timeline: MachineTimeline, expression: string): WhereResult {
  const { monitor } = replay;
  const job = jobOf(replay.scope.runId, "expression", expression);
  if (monitor.hangsOf(job).length > 0) throw invalid("did not return, and was stopped.");
  const holds = compile(expression);
  const [readsValue, readsPayload, readsEvent] = [/\bvalue\b/, /\bpayload\b/, /\bevent\b/].map((name) =>
    name.test(expression),
  );
  const matcher = new StateMatcher(timeline.chart);
  const undefinedPaths = new Map<string, Path>();

  function noteRead(path: Path, found: unknown): void {
    if (found === undefined && undefinedPaths.size < MOST_PATHS_SOUGHT) undefinedPaths.set(formatPath(path), path);
  }

  function dataAt(position: number, cursor: Cursor): Record<string, unknown> {
    return {
      context: cursor.context,
      value: readsValue ? cursor.configuration.value : undefined,
      payload: readsPayload ? replay.rows[position - 1]?.payload : undefined,
      event: readsEvent ? timeline.eventsAt(position).at(-1) : undefined,
    };
  }

  function watched(value: unknown, name: string): unknown {
    return value === undefined ? undefined : readOnly(value, [name], noteRead);
  }

  function valuesAt(position: number, cursor: Cursor): unknown[] {
    const { configuration } = cursor;
    const { context, value, payload, event } = dataAt(position, cursor);
    return [
      watched(context, "context"),
      watched(value, "value"),
      configuration.status,
      (state: StateValue): boolean => matcher.matches(state, configuration),
      replay.seqAt(position),
      watched(payload, "payload"),
      watched(event, "event"),
    ];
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

  function scan(test: (position: number, cursor: Cursor) => boolean): number | undefined {
    return monitor.run(job, { folding: false }, () => timeline.scan(0, replay.rows.length, test));
  }

  function isInNoRow(path: Path): boolean {
    const found = scan((position, cursor) => {
      monitor.tick();
      return valueAt(dataAt(position, cursor), path) !== ABSENT;
    });
    return found === undefined;
  }

  const position = scan(holdsAt);
  if (matcher.unknown.size > 0) {
    throw invalid(`names a state that ${timeline.id} doesn't have: ${[...matcher.unknown].join(", ")}.`);
  }
  const unknownPaths = [...undefinedPaths].filter(([, path]) => isInNoRow(path)).map(([name]) => name);
  if (!everEvaluated && firstError !== undefined) {
    if (unknownPaths.length > 0)
      throw invalid(`fails at every row, as none has ${textOf(listOf(unknownPaths, "or"))}.`);
    throw invalid(`fails at every row: ${messageOf(firstError)}. It can use ${NAMES.join(", ")}.`);
  }
  return { position, unknownPaths };
}
