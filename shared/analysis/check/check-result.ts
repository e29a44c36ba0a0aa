import { addToGroup } from "../../values/groups.ts";
import { plural } from "../../values/preview.ts";
import { listOf, textOf } from "../../values/sentence.ts";
import { newWords } from "./prompt-text.ts";

/** How much of each kind of record was compared with today's code. */
export interface CheckBasis {
  frames: number;
  /** Output rows after the last frame. */
  laterRows: number;
  /** Tasks that the run is doing or waiting for now. */
  openTasks: number;
  prompts: number;
  /** States that were stored along with the rows, as a recording's are. */
  states: number;
}

/** The first words of a task's prompt that would now be others, with a little of the text around them. */
export interface PromptChange {
  task: string;
  /** The last row before the task started. */
  seq: number;
  before: string;
  after: string;
}

/** A place where today's code parts from the record. */
export interface Disagreement {
  seq: number;
  frame?: number;
  message: string;
}

export interface CheckResult {
  run: string;
  verdict: "matches" | "differs" | "unchecked";
  message: string;
  /** How many frames there were to compare. */
  frames: number;
  /** Where a frame is the first thing to differ. */
  frame?: number;
  /** The first row that differs. */
  seq?: number;
  /** The ids of the tasks whose prompts would now differ. */
  prompts: string[];
  promptChanges: PromptChange[];
  /** False where the engine would refuse a plain resume. Absent where there is nothing to resume, or no telling. */
  resumable?: boolean;
  /** Why it would, as a clause. */
  resumeRefusal?: string;
  /** Where the verdict is against a ref: how today's code differs from the run's record, if it does. */
  againstRecord?: string;
  basis: CheckBasis;
  /** What could not be compared, a sentence each. */
  unseen: string[];
}

/** A result that rests on nothing but what `found` says. */
export function checkResult(
  found: Pick<CheckResult, "run" | "verdict" | "message"> & Partial<Omit<CheckResult, "basis">>,
  compared: Partial<CheckBasis> = {},
): CheckResult {
  const basis = { frames: 0, laterRows: 0, openTasks: 0, prompts: 0, states: 0, ...compared };
  const { frames = basis.frames, prompts = [], promptChanges = [], unseen = [] } = found;
  return { ...found, frames, prompts, promptChanges, basis, unseen };
}

/** Such as "7 frames, 1 open task and 3 prompts". */
export function sayBasis({ frames, laterRows, openTasks, prompts, states }: CheckBasis): string {
  const counts: [number, string][] = [
    [frames, "frame"],
    [laterRows, "later row"],
    [openTasks, "open task"],
    [prompts, "prompt"],
    [states, "recorded state"],
  ];
  return textOf(listOf(counts.filter(([count]) => count > 0).map(([count, noun]) => plural(count, noun))));
}

/** Something to say besides a result's message. */
export interface CheckNote {
  lines: string[];
  /** Notes with one topic can be said once for all their runs. */
  topic?: string;
}

/** Tasks whose prompts change in the same way are named together. */
function notesOfPrompts(changes: PromptChange[]): CheckNote[] {
  const alike = new Map<string, PromptChange[]>();
  for (const change of changes) addToGroup(alike, `${change.before}\n${change.after}`, change);
  return [...alike.values()].map((group) => {
    const [{ before, after }] = group;
    const heading = `The prompt of ${textOf(listOf(group.map(({ task }) => task)))}:`;
    // The words around an edit are each run's own.
    const topic = JSON.stringify([heading, newWords(after, before), newWords(before, after)]);
    return { lines: [heading, `  - ${before}`, `  + ${after}`], topic };
  });
}

export function checkNotes(result: CheckResult): CheckNote[] {
  const { verdict, basis, promptChanges, resumable, resumeRefusal, againstRecord, unseen } = result;
  const compared = sayBasis(basis);
  const since = verdict === "matches" ? ", as it did before the edit" : "";
  const sentences = [
    ...(againstRecord && verdict !== "differs" ? [`But it differs from its record${since}. ${againstRecord}`] : []),
    ...(resumable === false ? [`A plain resume would fail: ${resumeRefusal}.`] : []),
    ...unseen,
  ];
  return [
    ...(verdict === "differs" && compared ? [{ lines: [`Compared: ${compared}.`] }] : []),
    ...notesOfPrompts(promptChanges),
    ...sentences.map((sentence) => ({ lines: [sentence], topic: sentence })),
  ];
}
