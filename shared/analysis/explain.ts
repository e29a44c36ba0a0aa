import type { ChartTransition } from "../chart/chart.ts";
import { statePlace, transitionPlace } from "../chart/config-path.ts";
import type { Configuration } from "../fold/configuration.ts";
import { type Breach, type Callback, describeCallback } from "../fold/fold-error.ts";
import type { Step } from "../fold/plan.ts";
import type { MachineEvent } from "../fold/sources.ts";
import type { SourceLocation } from "../lint/finding.ts";
import type { Fate } from "../replay/fate.ts";
import type { Reading } from "../replay/reading.ts";
import type { Replay } from "../replay/replay.ts";
import type { Track } from "../replay/track.ts";
import { firstIndex } from "../sorted.ts";
import type { Locator } from "../source/locator.ts";
import { type Change, changesOf } from "../values/differences.ts";
import { formatPath, type Path } from "../values/entries.ts";
import { preview } from "../values/preview.ts";
import { leavesOf, shortName, statesOf } from "./active-states.ts";
import { type GuardCall, guardCalls, mutatingCallback } from "./guard-trials.ts";
import { explainIgnored } from "./ignored.ts";
import { code, listOf, rowLink, type Sentence, say, stateLink, textOf } from "./sentence.ts";
import { describeIssue, describeSource, mapRow, nearestMiss } from "./source-verdicts.ts";
import { type GuardTrial, type Verdict, verdict } from "./verdict.ts";

export interface Explanation {
  fate: Fate;
  verdicts: Verdict[];
  changes: Change[];
  breach: { code: string; text: Sentence; location: SourceLocation | null } | null;
}

/** Lets an export hide secrets. It is given each value with the path that leads to it. */
export type Mask = (value: unknown, path: Path) => unknown;

export interface ExplainOptions {
  locator?: Locator;
  mask?: Mask;
}

const MOST_VERDICTS = 20;
const MOST_CHANGES = 50;
const unmasked: Mask = (value) => value;

export function locateCallback(track: Track, callback: Callback | null, locator?: Locator): SourceLocation | null {
  if (!locator || !callback) return null;
  const state = track.states.get(callback.state ?? "");
  const near = state && { machine: track.declaration.machine, path: statePlace(state) };
  return locator.callback(callback.functions[0], near) ?? (near ? locator.place(near.machine, near.path) : null);
}

export function sayBreach({ code: rule, what, callback }: Breach): Sentence {
  const who = callback ? describeCallback(callback).replace("the", "The") : "A callback";
  return rule === "FOLD_MUTATES_INPUT"
    ? say`${who} mutates its input: it changes ${code(what)} in place. Return a new value, or Smithers' cached states can go wrong.`
    : say`${who} reads ${code(what)}, so each fold gives another result and the one shown is not what the run saw. Put the value in a row.`;
}

/** Says what the row at a position did to a machine. Undefined at the start and past a failure. */
export function explain(
  replay: Replay,
  track: Track,
  position: number,
  options: ExplainOptions = {},
): Explanation | undefined {
  if (position === 0 || track.refusal || position > (track.stop?.position ?? position)) return undefined;
  return new Explainer(replay, track, position, options).explain();
}

class Explainer {
  private readonly reading: Reading;
  private readonly seq: number;
  private readonly mask: Mask;

  constructor(
    private readonly replay: Replay,
    private readonly track: Track,
    private readonly position: number,
    private readonly options: ExplainOptions,
  ) {
    this.reading = track.readingAt(position);
    this.seq = track.seqAt(position);
    this.mask = options.mask ?? unmasked;
  }

  explain(): Explanation {
    const { reading, track, seq } = this;
    const { steps, failure, ...outcome } = track.outcomeAt(this.position);
    const fate = outcome.fate as Fate;
    const before = failure ? undefined : reading.cursorAt(seq - 1);
    if (!before) {
      const location = locateCallback(track, failure?.callback ?? null, this.options.locator);
      const message = failure?.message ?? "";
      const brief = message.replace(/^.*?: /, "");
      const failed = verdict(
        "failed",
        null,
        failure?.code === "FOLD_NEVER_ENDS" ? "Failed: it never ends" : "Failed",
        [message],
        brief,
      );
      return { fate, verdicts: [{ ...failed, location }], changes: [], breach: null };
    }
    const events = reading.eventsAt(seq);
    const after = reading.cursorAt(seq) ?? before;
    const [was, is] = [before, after].map(({ context }) => this.mask(context, ["context"]));
    // What we keep in a Solmyr workflow's context is no change of its author's.
    const changes = changesOf(was, is, MOST_CHANGES).filter(({ path }) => !path.startsWith("$solmyr"));
    const shown = this.options.locator ? steps.length > 0 : steps.some((step) => step.fate === "blocked");
    const calls = shown ? guardCalls(reading, before, events) : [];
    const verdicts = events.slice(0, MOST_VERDICTS).map((event, index) => {
      const step = steps[index];
      if (!step) return this.late(event);
      const guards = calls.filter((call) => (call.event ?? events.at(-1)) === event);
      return this.stepVerdict(event, step, steps[index - 1]?.to ?? before.configuration, guards, changes);
    });
    const found = reading.breachAt(seq);
    const breach = found && { ...found, callback: found.callback ?? mutatingCallback(reading, before, events) };
    return {
      fate,
      verdicts: events.length > 0 ? verdicts : [this.withoutEvent(fate)],
      changes,
      breach: breach
        ? {
            code: breach.code,
            text: sayBreach(breach),
            location: locateCallback(track, breach.callback, this.options.locator),
          }
        : null,
    };
  }

  private stepVerdict(
    event: MachineEvent,
    step: Step,
    from: Configuration,
    calls: GuardCall[],
    changes: Change[],
  ): Verdict {
    const { track } = this;
    const name = code(event.type);
    const guards = this.trials(step, calls);
    const steps = step.microsteps.map(({ transitions, entered }) => ({
      transitions,
      text: this.sayMicrostep(transitions, entered),
    }));
    const changed = changes
      .slice(0, 2)
      .map(({ path, a, b }) => (a === "absent" ? `${path} = ${b}` : `${path} ${a} → ${b}`));
    if (step.fate === "ignored") return explainIgnored(this.replay, track, this.position, event, from);
    if (step.fate === "failed") {
      return verdict(
        "failed",
        event,
        "Failed",
        say`No active state handles the error ${name}, so the machine stopped.`,
        "unhandled error",
      );
    }
    if (step.fate === "blocked") {
      const tried = guards.filter(({ transition }) => step.refused.includes(transition ?? ""));
      const said = tried.map(({ name: guard, passed, reads }) => {
        const values = reads.map(({ path, value }) => `${path} = ${value}`).join(", ");
        return say`${code(guard)} said ${passed ? "yes" : "no"}${values ? ` (${values})` : ""}`;
      });
      const owners = statesOf(track, [...new Set(this.transitionsOf(step.refused).map(({ source }) => source))]);
      const text = say`${listOf(owners.map(stateLink))} ${owners.length > 1 ? "handle" : "handles"} ${name}, but ${step.refused.length > 1 ? "every guard" : "its guard"} said no.`;
      return { ...verdict("blocked", event, "Blocked by a guard", text, textOf(listOf(said))), guards: tried };
    }
    if (step.fate === "updated") {
      const paths = listOf(changes.map(({ path }) => code(path)));
      const text =
        changes.length > 0
          ? say`${name} changed ${paths}, and no state.`
          : say`${name} was handled, and changed nothing.`;
      return { ...verdict("updated", event, "Updated", text, changed.join(", ") || "changed nothing"), steps, guards };
    }
    const reached = leavesOf(track, step.to.active).filter(({ id }) => step.entered.includes(id));
    const to = reached.length > 0 ? reached : leavesOf(track, step.to.active);
    const finish = step.to.status === "done" ? ", and finished it" : "";
    const text = say`${name} took the machine to ${listOf(to.map(stateLink))}${finish}.`;
    const brief = [`→ ${to.map(shortName).join(", ")}`, ...changed.slice(0, 1)].join("   ");
    return { ...verdict("moved", event, "Moved", text, brief), steps, guards };
  }

  private transitionsOf(ids: string[]): ChartTransition[] {
    return ids.flatMap((id) => this.track.transitions.get(id) ?? []);
  }

  private sayMicrostep(ids: string[], entered: string[]): Sentence {
    const { track } = this;
    const parts = this.transitionsOf(ids).map(({ source, label, guard }) => {
      const trigger = code(guard ? `${label} [${guard.label}]` : label);
      return say`${trigger} in ${listOf(statesOf(track, [source]).map(stateLink))}`;
    });
    const leaves = leavesOf(track, entered);
    return say`${listOf(parts)}${leaves.length > 0 ? say` → ${listOf(leaves.map(stateLink))}` : ""}`;
  }

  private trials(step: Step, calls: GuardCall[]): GuardTrial[] {
    const { track, mask } = this;
    const { locator } = this.options;
    const own = calls.map(({ call, transition = null, passed, reads }) => ({
      name: call.name ?? track.transitions.get(transition ?? "")?.guard?.label ?? "guard",
      transition,
      passed,
      source: String(call.functions[0]),
      location: locateCallback(track, call, locator),
      reads: reads.map(({ path, value }) => ({ path: formatPath(path), value: preview(mask(value, path), 60) })),
    }));
    const builtIn = this.transitionsOf(step.refused)
      .filter(({ id }) => !own.some(({ transition }) => transition === id))
      .map((transition) => ({
        name: transition.guard?.label ?? "guard",
        transition: transition.id,
        passed: false,
        source: null,
        location: locator?.place(track.declaration.machine, transitionPlace(track.chart, transition)) ?? null,
        reads: [],
      }));
    return [...own, ...builtIn];
  }

  private late(event: MachineEvent): Verdict {
    const { track } = this;
    const finished = finishedAt(track, this.position);
    const text = say`The machine had finished at ${rowLink(finished)}, so ${code(event.type)} was dropped.`;
    return verdict("late", event, "Late: the machine had finished", text, `finished at ${textOf([rowLink(finished)])}`);
  }

  private withoutEvent(fate: Fate): Verdict {
    const { reading } = this;
    const row = this.replay.rows[this.position - 1];
    if (fate === "unread") {
      const miss = nearestMiss(reading, row);
      const what = row.kind === "signal" ? say`the signal ${code(row.signalName)}` : say`the table ${code(row.table)}`;
      const text = miss ? say`No source selects this row: ${miss}.` : say`No source reads ${what}.`;
      return verdict(fate, null, "Unread", text, miss ? textOf(miss) : "no source reads it");
    }
    const { rejections, silent } = mapRow(reading, row);
    const index = rejections[0]?.source ?? silent[0] ?? 0;
    const source = describeSource(reading.declaration.sources[index], reading.window);
    const location =
      this.options.locator?.source(reading.declaration.id, index, reading.declaration.sources.length) ?? null;
    if (fate === "skipped") {
      const text = say`The mapper of ${code(source)} returned no event.`;
      return { ...verdict(fate, null, "Skipped by its mapper", text, `${source} gave no event`), location };
    }
    const reasons = rejections[0]?.issues.slice(0, 5).map(describeIssue).join("; ") || "it gave no reason";
    const text = say`The schema of ${code(source)} rejected it. ${reasons}.`;
    return { ...verdict(fate, null, "Invalid payload", text, reasons), location };
  }
}

/** The seq at which a machine that has finished by `position` did so. */
export function finishedAt(track: Track, position: number): number {
  return track.seqAt(firstIndex(position, (at) => track.configurationAt(at)?.status !== "active"));
}
