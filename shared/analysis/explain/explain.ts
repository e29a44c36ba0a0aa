import type { Breach } from "../../fold/fold-error.ts";
import { isBookkeepingKey } from "../../machine/bookkeeping.ts";
import type { Callback } from "../../machine/callback.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { CodeLocation } from "../../machine/locate/code-location.ts";
import type { Locator } from "../../machine/locate/locator.ts";
import type { Step } from "../../machine/step.ts";
import type { Cursor } from "../../machine/xstate/configuration.ts";
import { FATE_NUMBERS, type Fate, NO_EFFECT_FATES } from "../../replay/fate.ts";
import { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Rehearsal } from "../../replay/rehearsal.ts";
import type { Replay } from "../../replay/replay.ts";
import { rowName } from "../../runs/row.ts";
import { type Change, changeOf, changesInFull } from "../../values/changes.ts";
import { differences } from "../../values/differences.ts";
import { type Mask, maskDifferences, unmasked } from "../../values/mask.ts";
import { preview } from "../../values/preview.ts";
import { code, type Sentence, say } from "../../values/sentence.ts";
import { locateCallback, locatePlace, sayBreach } from "./breach.ts";
import { explainDelivered } from "./delivered.ts";
import { locateActor, placeOfStep } from "./fate-places.ts";
import { type GuardCall, guardCalls, mutatingCallback } from "./guard-trials.ts";
import { explainIgnored } from "./ignored.ts";
import { explainRefolded, stateBeforeRefold } from "./refolded.ts";
import { guardTrials } from "./shown-guards.ts";
import { type ChangedContext, explainBlocked, explainMoved, explainUpdated } from "./step-verdict.ts";
import { type Verdict, verdict } from "./verdict.ts";
import { explainFailed, explainLate, explainNoEvent } from "./without-step.ts";

export interface Explanation {
  fate: Fate;
  verdicts: Verdict[];
  changes: Change[];
  /** How many more events the row gave than there are verdicts. */
  moreEvents?: number;
  /** Whether it changed more than `changes` holds. */
  hasMoreChanges?: boolean;
  breach: { code: Breach["code"]; text: Sentence; location: CodeLocation | null } | null;
}

export interface ExplainOptions {
  /** A line in a list shows that a rule was broken, and not by which function. */
  isForList?: boolean;
  /** With it, the explanation is in full: it has locations, and every guard that was tried. */
  locator?: Locator;
  mask?: Mask;
  /** Calls an inline guard by that name, and not by its expression. */
  withoutCode?: boolean;
  /** Finds what changed within each text, which a line has no room for. */
  comparesWords?: boolean;
}

const MOST_VERDICTS = 20;
const ERROR_WIDTH = 200;
const MOST_CHANGES = 50;

/**
 * Says what the row at a position did to a machine, or in a recording to its receiver.
 * Undefined at the start and past a failure.
 */
export function explain(
  replay: Replay,
  shown: MachineTimeline | undefined,
  position: number,
  options: ExplainOptions = {},
): Explanation | undefined {
  const timeline = replay.takerOf(position, shown);
  if (replay.system && position > 0 && (!timeline || timeline.fateAt(position) === FATE_NUMBERS.unread)) {
    const row = replay.system.rowAt(position);
    const start = replay.system.startOf(row.actor);
    const location = start ? locateActor(replay, start, options.locator) : null;
    const verdicts = [{ ...explainDelivered(row, rowName(replay.rows[position - 1])), location }];
    return { fate: row.fate, verdicts, changes: [], breach: null };
  }
  if (!timeline) return undefined;
  const isPastFailure = timeline.stop !== null && position > timeline.stop.position;
  if (position === 0 || timeline.refusal || isPastFailure) return undefined;
  return new Explainer(replay, timeline, position, options).explain();
}

function isEffect(fate: Fate): boolean {
  return !NO_EFFECT_FATES.includes(fate);
}

class Explainer {
  private readonly seq: number;
  private readonly mask: Mask;
  private readonly guardText: "name" | "label";
  private readonly isForList: boolean;
  private readonly locator: Locator | undefined;
  private readonly comparesWords: boolean;

  constructor(
    private readonly replay: Replay,
    private readonly timeline: MachineTimeline,
    private readonly position: number,
    options: ExplainOptions,
  ) {
    this.seq = timeline.seqAt(position);
    this.mask = options.mask ?? unmasked;
    this.guardText = options.withoutCode ? "name" : "label";
    this.locator = options.locator;
    this.isForList = options.isForList ?? false;
    this.comparesWords = options.comparesWords ?? false;
  }

  explain(): Explanation {
    const { timeline, position } = this;
    const outcome = timeline.outcomeAt(position);
    const fate = outcome.fate as Fate;
    const taken = outcome.steps.filter((step) => isEffect(step.fate));
    // It may take another fold, so a list looks only where nothing else accounts for the fate.
    const looksForRefold = this.locator !== undefined || (isEffect(fate) && taken.length === 0);
    const had = looksForRefold ? stateBeforeRefold(timeline, position) : undefined;
    const before = outcome.failure ? undefined : timeline.cursorBefore(position);
    if (!before)
      return { fate, verdicts: [explainFailed(timeline, outcome.failure, this.locator)], changes: [], breach: null };

    const events = timeline.eventsAt(position);
    // It needs the state before the row. A seek back to that would refold from a checkpoint.
    const breach = this.breach(events);
    const after = timeline.viewAt(position) ?? before;
    const { changes, hasMoreChanges } = this.changesBetween((had ?? before).context, after.context);
    const changed = { changes, hasMoreChanges, sharesChanges: had !== undefined || taken.length > 1 };
    const verdicts =
      events.length > 0
        ? this.verdictsOf(events, outcome.steps, before, changed)
        : [explainNoEvent(this.replay, timeline as FoldedTimeline, position, this.locator)];
    if (had) {
      const location = this.locator?.source(timeline.id) ?? null;
      verdicts.unshift({ ...explainRefolded(timeline, position, had, changes), location });
    }
    const moreEvents = Math.max(0, events.length - MOST_VERDICTS);
    return { fate, verdicts, changes, moreEvents, hasMoreChanges, breach };
  }

  private changesBetween(a: unknown, b: unknown): Omit<ChangedContext, "sharesChanges"> {
    const found = differences(a, b, MOST_CHANGES + 1);
    const listed = found.slice(0, MOST_CHANGES).filter(({ path }) => !isBookkeepingKey(path[0]));
    const masked = maskDifferences(listed, { a, b }, this.mask);
    const changes = this.comparesWords ? changesInFull(masked) : masked.map(changeOf);
    return { changes, hasMoreChanges: found.length > MOST_CHANGES };
  }

  private verdictsOf(events: MachineEvent[], steps: Step[], before: Cursor, changed: ChangedContext): Verdict[] {
    const showsGuards = this.locator ? steps.length > 0 : steps.some((step) => step.fate === "blocked");
    const rehearsal = showsGuards ? this.timeline.rehearsalBefore(this.position) : undefined;
    const calls = rehearsal ? guardCalls(rehearsal, events) : [];
    return events.slice(0, MOST_VERDICTS).map((event, index) => {
      const step = steps[index];
      if (!step) return explainLate(this.timeline, this.position, event, this.locator);
      // A guard that saw one of XState's own events is shown with the row's last.
      const ownCalls = calls.filter((call) => (call.event ?? events.at(-1)) === event);
      const from = steps[index - 1]?.to ?? before.configuration;
      if (step.fate === "ignored")
        return explainIgnored(this.replay, this.timeline, this.position, event, from, this.locator);
      const location = this.locator
        ? locatePlace(this.timeline, placeOfStep(this.timeline, step, from), this.locator)
        : null;
      return { ...this.stepVerdict(event, step, ownCalls, changed), location };
    });
  }

  private stepVerdict(event: MachineEvent, step: Step, calls: GuardCall[], changed: ChangedContext): Verdict {
    const { timeline, mask, locator, guardText } = this;
    if (step.fate === "failed") return this.crashed(event, step);
    const handled = {
      timeline,
      event,
      step,
      guards: guardTrials(timeline, step, calls, { mask, locator, guardText }),
      ...changed,
      guardText,
    };
    if (step.fate === "blocked") return explainBlocked(handled);
    return step.fate === "updated" ? explainUpdated(handled) : explainMoved(handled);
  }

  private breach(events: MachineEvent[]): Explanation["breach"] {
    const { timeline, position } = this;
    const found = timeline instanceof FoldedTimeline && timeline.resultAt(position).breachAt(this.seq);
    if (!found) return null;
    // Finding the callback takes another look at the whole context, which a list of rows is spared.
    const findCallback = (): Callback | null =>
      mutatingCallback(timeline.rehearsalBefore(position) as Rehearsal, events);
    const callback = found.callback ?? (this.isForList ? null : findCallback());
    return {
      code: found.code,
      text: sayBreach({ ...found, callback }, this.replay.program.engineName),
      location: locateCallback(this.timeline, callback, this.locator),
    };
  }

  private crashed(event: MachineEvent, { taken }: Step): Verdict {
    if (event.type.startsWith("xstate.error") && taken.length === 0) {
      const text = say`No active state handles the error ${code(event.type)}, so the machine stopped.`;
      return verdict("failed", event, "Failed", text, "unhandled error");
    }
    const error = preview(this.mask(this.timeline.cursorAt(this.position)?.result, ["output"]), ERROR_WIDTH);
    const text = say`Taking ${code(event.type)} threw ${code(error)}, so the actor stopped in the state that it had.`;
    return verdict("failed", event, "Crashed", text, error);
  }
}
