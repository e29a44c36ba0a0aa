import type { Replay } from "../../replay/replay.ts";
import type { RunError } from "../../replay/run-error.ts";
import { hasCode, type Problem } from "../../values/error.ts";
import { type Mask, unmasked } from "../../values/mask.ts";
import { code, listOf, rowLink, type Sentence, say, withoutFullStop } from "../../values/sentence.ts";
import type { CheckResult } from "../check/check-result.ts";
import { firstDifference, statesOf } from "../compare/first-difference.ts";
import { loadProblemOf } from "../load-problem.ts";
import { type MachineDifference, sayDifference, sayEnds } from "./say-effect.ts";

/** One run under an earlier version of the code, and under today's. */
export interface RunAcrossEdit {
  before: Replay;
  after: Replay;
  /** The replays of the run's own record, where these two leave that. */
  recorded?: { before: Replay; after: Replay };
  /** When the earlier version was, such as "at main". */
  when: string;
}

/** What an edit does to one run. */
export interface EditEffect {
  verdict: CheckResult["verdict"];
  text: Sentence;
  /** The first row that differs. */
  seq?: number;
  /** The machine that differs there, unless it is the workflow that fails. */
  machine?: string;
  paths?: string[];
  /** Why today's code doesn't load, where the earlier code did. */
  broken?: Problem;
  /** Why it is unchecked, in a few words to follow a count of runs. */
  obstacle?: string;
}

export function unchecked(obstacle: string, text: Sentence = []): EditEffect {
  return { verdict: "unchecked", obstacle, text };
}

function effectOfLoading({ before, after, when }: RunAcrossEdit): EditEffect | undefined {
  const earlier = loadProblemOf(before);
  const today = loadProblemOf(after);
  if (earlier && hasCode(earlier, "WORKFLOW_UNTRACKED")) return unchecked("that git ignores", [earlier.message]);
  if (earlier && today)
    return unchecked("whose code never loaded", say`Its code loads neither ${when} nor now. ${today.message}`);
  if (today)
    return { verdict: "differs", seq: -1, broken: today, text: say`Its code no longer loads. ${today.message}` };
  if (earlier) return { verdict: "differs", seq: -1, text: say`Its code doesn't load ${when}. ${earlier.message}` };
  return undefined;
}

function firstOfMachines({ before, after }: RunAcrossEdit, machines: string[]): MachineDifference | undefined {
  let first: MachineDifference | undefined;
  for (const machine of machines) {
    const last = first ? first.position - 1 : after.rows.length;
    const found = firstDifference(
      statesOf(before.timelines.get(machine)),
      statesOf(after.timelines.get(machine)),
      last,
    );
    if (found) first = { ...found, machine };
  }
  return first;
}

/** A message may hold a line's number, which moves with any edit. */
function failAlike(a: RunError | undefined, b: RunError | undefined): boolean {
  return a?.code === b?.code && a?.seq === b?.seq;
}

/** A render can fail, or cease to, while every machine's states stay as they were. */
function effectOfFailing({ before, after, when }: RunAcrossEdit): EditEffect | undefined {
  const earlier = before.error();
  const today = after.error();
  if (failAlike(earlier, today)) return undefined;
  const seqOf = (error: RunError | undefined): number => (error ? (error.seq ?? -1) : Number.POSITIVE_INFINITY);
  const failsToday = seqOf(today) <= seqOf(earlier);
  const error = (failsToday ? today : earlier) as RunError;
  const seq = seqOf(error);
  const what = failsToday ? "it now fails" : `it fails ${when}, and no longer does`;
  return { verdict: "differs", seq, text: say`At ${rowLink(seq)}, ${what}. ${withoutFullStop([error.message])}.` };
}

/** A recorded actor whose machine neither version has. */
function lacksCode({ before, after }: RunAcrossEdit, machine: string): boolean {
  return [before, after].every(({ timelines }) => !timelines.get(machine)?.machine);
}

function effectOfAgreeing(run: RunAcrossEdit, machines: string[]): EditEffect {
  const uncoded = machines.filter((machine) => lacksCode(run, machine));
  const error = run.after.error();
  if (uncoded.length === machines.length) {
    return unchecked(
      "without a machine",
      say`Its code has no machine to compare, ${run.when} or now.${error ? ` ${error.message}` : ""}`,
    );
  }
  const failing = error ? say` Both fail at ${rowLink(error.seq ?? -1)}. ${error.message}` : [];
  const skipped = uncoded.length > 0 ? say` Neither has the code of ${listOf(uncoded.map(code), "or", 3)}.` : [];
  return {
    verdict: "matches",
    text: say`At every row, state and context are the same ${run.when} and now.${failing}${skipped}`,
  };
}

export function effectOfEdit(run: RunAcrossEdit, mask: Mask = unmasked): EditEffect {
  const ofLoading = effectOfLoading(run);
  if (ofLoading) return ofLoading;
  const machines = [...new Set([...run.after.timelines.keys(), ...run.before.timelines.keys()])];
  const first = firstOfMachines(run, machines);
  const ofFailing = effectOfFailing(run);
  if (!first) return ofFailing ?? effectOfAgreeing(run, machines);

  const { machine, paths } = first;
  const seq = run.after.seqAt(first.position);
  if (ofFailing && (ofFailing.seq as number) < seq) return ofFailing;
  const difference = ofFailing?.seq === seq ? ofFailing.text : sayDifference(run, first, mask);
  return { verdict: "differs", seq, machine, paths, text: say`${difference}${sayEnds(run, first)}` };
}
