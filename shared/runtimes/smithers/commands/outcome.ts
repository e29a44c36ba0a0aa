import { canFinish, sayLeaves } from "../../../analysis/active-states.ts";
import type { MountedTask } from "../../../replay/render.ts";
import type { Replay } from "../../../replay/replay.ts";
import type { Prediction } from "../../../replay/suggestion.ts";
import { code, listOf, type Sentence, say, taskLink } from "../../../values/sentence.ts";
import type { Halt } from "./dry-run.ts";

function unfinishedMachines({ machines }: Halt): Halt["machines"] {
  return machines.filter(({ timeline, configuration }) => configuration.status === "active" && canFinish(timeline));
}

/** A component that we don't know may have tasks left, and a new run takes over from one that continues. */
function endOf(halt: Halt): Prediction["run"] {
  const { failure, open, render } = halt;
  if (failure) return failure.kind;
  if (open.length > 0 || render.opaque || render.continues) return "goes-on";
  return unfinishedMachines(halt).length > 0 ? "strands" : "finishes";
}

export function predictionOf(halt: Halt): Prediction {
  const states = halt.machines.map(({ timeline, configuration }) => [timeline.id, configuration.value]);
  return { states: Object.fromEntries(states), run: endOf(halt), tasks: halt.open.map(({ id }) => id) };
}

export function isHarmful(halt: Halt): boolean {
  return ["strands", "breaks"].includes(endOf(halt));
}

function sayStates(machines: Halt["machines"]): Sentence {
  return listOf(machines.map(({ timeline, configuration }) => sayLeaves(timeline, configuration)));
}

function sayNext({ id, kind, event }: MountedTask): Sentence {
  const link = taskLink(id);
  if (kind === "wait") return say`waits for the signal ${code(event ?? "")}`;
  if (kind === "timer") return say`waits for the timer ${link}`;
  if (kind === "approval") return say`goes on to the approval ${link}`;
  return kind === "human" ? say`goes on to the question ${link}` : say`runs ${link}`;
}

function sayWhyNothingIsLeft({ render, settled }: Halt): Sentence {
  const ids = render.tasks.map(({ id }) => id);
  const listener = settled.findLast(({ id, kind }) => kind === "wait" && ids.includes(id));
  if (listener) return say`it uses up the listener ${taskLink(listener.id)}, and no other is mounted`;
  if (ids.length === 0) return say`the workflow mounts no task there`;
  const finished = ids.length === 1 ? "has finished" : "have finished";
  return say`${listOf(ids.map((id) => taskLink(id)))} ${finished}, and Smithers never runs a task again`;
}

/** What a command does to `subject`, such as "the run". It follows "It". `before` is the replay, where that is the run's own. */
export function sayOutcome(halt: Halt, subject: string, before?: Replay): Sentence {
  const { failure, machines, open } = halt;
  const end = endOf(halt);
  if (end === "strands") {
    return say`would strand ${subject} in ${sayStates(unfinishedMachines(halt))}: ${sayWhyNothingIsLeft(halt)}`;
  }
  const released = open.find(({ id }) => halt.released.includes(id));
  const runsReleased = released && say`runs ${taskLink(released.id)}${released.kind === "approval" ? "" : " again"}`;
  if (failure) {
    const first = runsReleased ? say`${runsReleased}, and then ` : [];
    return say`${first}${end === "breaks" ? "would fail" : "fails"} ${subject}: ${failure.reason}`;
  }
  const goesOn = runsReleased ?? (open.length > 0 ? sayNext(open[0]) : say`lets ${subject} go on`);
  const sequel = end === "finishes" ? say`finishes ${subject}` : goesOn;
  if (machines.length === 0) return sequel;
  const stays = machines.every(({ timeline, configuration }) => {
    return before?.timelines.get(timeline.id)?.lastCursor()?.configuration.key === configuration.key;
  });
  return stays ? say`${sequel}, in ${sayStates(machines)}` : say`leads to ${sayStates(machines)}, and ${sequel}`;
}
