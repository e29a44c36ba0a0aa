import { otherClocks } from "../../fold/other-clocks.ts";
import type { Render } from "../../replay/render.ts";
import type { CodeDrift, Frame } from "../../runs/run.ts";
import type { RecordedPrompt } from "../../runs/transcript.ts";
import { messageOf } from "../../values/error.ts";
import { remembered } from "../../values/groups.ts";
import { inertName } from "../../values/inert-mark.ts";
import { type Mask, unmasked } from "../../values/mask.ts";
import { fits } from "../../values/pattern.ts";
import { listOf, textOf } from "../../values/sentence.ts";
import type { Disagreement, PromptChange } from "./check-result.ts";
import type { FrameRenders } from "./frame-renders.ts";
import { tasksNamed } from "./mounted-tasks.ts";
import { changedWords, filledFrom, knownParts, newHole, newWords, withoutVarying } from "./prompt-text.ts";

export interface PromptComparison {
  /** How many attempts' prompts were compared whole. */
  compared: number;
  /** The first of each task. */
  changes: PromptChange[];
  /** The first prompt that has lost a value, or can't be made. */
  disagreement?: Disagreement;
  unseen: string[];
}

/** `unknown` ends the sentence "it depends on". `edit` is the words that are new. */
type Outcome = "same" | { unknown: string } | { change: PromptChange; edit: string; fault: string | undefined };

type Asked = RecordedPrompt & { text: string };

/** A task that waits for its turn keeps the prompt of an earlier frame. This many are tried, besides its first. */
const LATEST_FRAMES = 16;
const CLOCKS = 3;
/** What only the engine could answer, and credentials. Unlike an inert value, they leave no mark in a text. */
const UNMARKED_GUESS = /^(ctx|process\.env)\./;
const UNHASHED_CHANGE =
  "The workflow and its relative imports are unchanged, so look for a data file, another import or a variable.";

function promptsIn(render: Render, { id }: RecordedPrompt): string[] {
  return tasksNamed(render, id).flatMap(({ prompt }) => prompt ?? []);
}

/** Undefined unless the render gives the task that prompt. */
function fitIn(render: Render, asked: Asked): Outcome | undefined {
  const fit = promptsIn(render, asked).find((prompt) => fits(knownParts(prompt), asked.text));
  if (fit === undefined) return undefined;
  const name = inertName(fit);
  return name === undefined ? "same" : { unknown: name };
}

/** Compares recorded prompts with those that today's code makes at the frames that their attempts began from. */
class PromptCheck {
  /** Those that no other render accounts for. One edit mostly shows in many prompts, and is searched for once. */
  private readonly edits = new Set<string>();
  /** Tasks that begin together share a frame. */
  private latest: { frame: Frame; render: Render } | undefined;

  constructor(
    private readonly renders: FrameRenders,
    private readonly mask: Mask,
  ) {}

  /** Undefined where today's code no longer has the task there, which the frames tell. */
  async compare(recorded: RecordedPrompt): Promise<Outcome | undefined> {
    const { id, iteration, startedAt, text } = recorded;
    if (text === null) return { unknown: "more text than is read for one run" };
    const frames = this.renders.framesWith(`${id}::${iteration}`).filter(({ at }) => at <= startedAt);
    const latest = frames.at(-1);
    if (!latest) return { unknown: "a frame that is gone" };
    const asked = { ...recorded, text };
    const fit = fitIn(this.renderOf(latest), asked);
    if (fit) return fit;

    const outcome = this.explain(asked, latest);
    const isChange = typeof outcome === "object" && "change" in outcome;
    if (outcome && (!isChange || this.edits.has(outcome.edit))) return outcome;
    const otherFit = await this.search(asked, frames);
    if (isChange && !otherFit) this.edits.add(outcome.edit);
    return otherFit ?? outcome;
  }

  /** Tries the earlier frames, and the renders that missed a row. */
  private async search(asked: Asked, frames: Frame[]): Promise<Outcome | undefined> {
    for (const frame of frames.slice(0, -1).reverse()) {
      const fit = fitIn(this.renderOf(frame), asked);
      if (fit) return fit;
    }
    const distance = (render: Render): number =>
      fitIn(render, asked)
        ? 0
        : 1 + Math.min(...promptsIn(render, asked).map((each) => newWords(asked.text, each).length));
    for (const frame of new Set([...frames.slice(-LATEST_FRAMES).reverse(), frames[0]])) {
      const other = await this.renders.findOther(frame, distance, { withPrompts: true });
      if (other) return fitIn(other, asked);
    }
    return undefined;
  }

  private excerpts(before: string, after: string): ReturnType<typeof changedWords> {
    return changedWords(this.mask(before, []) as string, this.mask(after, []) as string);
  }

  private renderOf(frame: Frame): Render {
    if (this.latest?.frame !== frame) this.latest = { frame, render: this.renders.promptsAt(frame) };
    return this.latest.render;
  }

  /** Tells a prompt that has changed from one that a replay can't make again. */
  private explain(recorded: Asked, frame: Frame): Outcome | undefined {
    const { text } = recorded;
    const { file, monitor } = this.renders.replay;
    const render = this.renderOf(frame);
    const [task] = tasksNamed(render, recorded.id);
    if (!task) return render.opaque ? { unknown: "a component that a replay doesn't run" } : undefined;
    const guesses = file?.host.guesses.apart(() => this.renders.promptsAt(frame)) ?? [];
    const guess = guesses.find((name) => UNMARKED_GUESS.test(name));
    if (guess) return { unknown: guess };

    const where = { task: recorded.id, seq: frame.horizon as number };
    if (task.prompt === undefined) {
      const fault = render.error === undefined ? undefined : `can't be made: ${messageOf(render.error)}`;
      return { change: { ...where, ...this.excerpts(text, "") }, edit: "", fault };
    }
    const variants = otherClocks(recorded.startedAt, CLOCKS).flatMap((clock) =>
      monitor.withClock(clock, () => promptsIn(this.renders.promptsAt(frame), recorded).slice(0, 1)),
    );
    const parts = knownParts(withoutVarying(task.prompt, variants));
    if (fits(parts, text)) return { unknown: "the clock or random numbers" };
    const today = filledFrom(text, parts);
    const hole = newHole(text, today);
    return {
      change: { ...where, ...this.excerpts(text, today) },
      edit: newWords(text, today).join(""),
      fault: hole && `now holds "${hole}"`,
    };
  }
}

/** Where the code's hashes are the run's, a prompt may still change with a file or a variable, but no edit is to blame. */
export async function comparePrompts(
  renders: FrameRenders,
  prompts: RecordedPrompt[],
  drift: CodeDrift,
  mask = unmasked,
): Promise<PromptComparison> {
  const check = new PromptCheck(renders, mask);
  const changes = new Map<string, PromptChange>();
  const unknowns = new Map<string, Set<string>>();
  const noteUnknown = (reason: string, id: string): unknown => remembered(unknowns, reason, () => new Set()).add(id);
  let compared = 0;
  let disagreement: Disagreement | undefined;
  for (const recorded of prompts) {
    const outcome = await check.compare(recorded);
    if (outcome === undefined) continue;
    if (outcome === "same") {
      compared++;
    } else if ("unknown" in outcome) {
      noteUnknown(outcome.unknown, recorded.id);
    } else {
      const { change } = outcome;
      const fault = drift === "same" ? undefined : outcome.fault;
      compared++;
      if (!changes.has(change.task) || (fault && !disagreement)) changes.set(change.task, change);
      if (fault)
        disagreement ??= { seq: change.seq, message: `The prompt of ${change.task} ${fault.replace(/\.$/, "")}.` };
    }
  }
  const unseen = [...unknowns].map(
    ([reason, ids]) => `The prompt of ${textOf(listOf([...ids]))} can't be compared whole: it depends on ${reason}.`,
  );
  if (drift === "same" && changes.size > 0) unseen.push(UNHASHED_CHANGE);
  return { compared, changes: [...changes.values()], disagreement, unseen };
}
