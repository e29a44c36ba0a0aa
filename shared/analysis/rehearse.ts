import { collect } from "../fold/collect.ts";
import { tryAndUndo } from "../fold/mutation-guard.ts";
import type { MachineEvent } from "../machine/event.ts";
import type { Intercept } from "../machine/observed-machine.ts";
import type { Step } from "../machine/step.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";
import type { FoldResult } from "../replay/fold-result.ts";
import type { Rehearsal } from "../replay/rehearsal.ts";
import type { Row } from "../runs/row.ts";
import { RowLog } from "../runs/row-log.ts";
import { RowWindow } from "../runs/row-window.ts";
import type { SchemaIssue } from "../values/schema.ts";

/**
 * What the events would do from there, one step each, as far as they go without failing. The fold is left as it
 * was, whatever the user's callbacks change.
 */
export function rehearse(rehearsal: Rehearsal, events: MachineEvent[], intercept?: Intercept): Step[] {
  return advance(rehearsal, events, intercept).steps;
}

/** Like `rehearse`, and also gives the cursor after the steps. */
export function advance(
  rehearsal: Rehearsal,
  events: MachineEvent[],
  intercept?: Intercept,
): { steps: Step[]; cursor: Cursor } {
  const { from, fold, stepper, monitor, job } = rehearsal;
  const steps: Step[] = [];
  let reached = from;
  if (monitor.hangsOf(job).length > 0) return { steps, cursor: reached };
  const takeEvents = (cursor: Cursor): void => {
    reached = cursor;
    for (const event of events) {
      if (cursor.configuration.status !== "active") return;
      steps.push(intercept ? stepper.trace(cursor, event, intercept) : stepper.advance(cursor, event));
    }
  };
  try {
    monitor.run(job, { folding: true }, () =>
      fold ? fold.tryFrom(from, events, takeEvents) : tryAndUndo(from, events, takeEvents),
    );
  } catch {
    // The steps so far are the answer.
  }
  monitor.takeImpurity();
  return { steps, cursor: reached };
}

export function hasEffect({ fate }: Step): boolean {
  return fate === "moved" || fate === "updated";
}

/** What the sources make of one row. A source is given by its index. */
export interface Mapping {
  events: MachineEvent[];
  rejections: { source: number; issues: SchemaIssue[] }[];
  /** The sources whose mappers gave no event. */
  silent: number[];
  /** A mapper threw. */
  hasFailed: boolean;
}

/** The row need not be one of the run's. */
export function mapRow(
  { window, declaration, monitor }: Pick<FoldResult, "window" | "declaration" | "monitor">,
  row: Row,
): Mapping {
  const rejections: Mapping["rejections"] = [];
  const silent: number[] = [];
  const alone = new RowWindow({ ...window.scope, unsequenced: [], log: new RowLog([row]) });
  const { events, failure } = collect(alone, declaration.id, declaration.sources, monitor, {
    begin: () => {},
    breached: () => {},
    mapped: (_, source, count) => {
      if (count === 0) silent.push(source);
    },
    rejected: (_, source, issues) => rejections.push({ source, issues: issues() }),
  });
  return { events, rejections, silent, hasFailed: failure !== null };
}
