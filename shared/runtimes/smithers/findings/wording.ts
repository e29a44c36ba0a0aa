import type { NodeKey, OpenTaskOf } from "../../../runs/standing.ts";
import { listOf, type Sentence, say, taskLink } from "../../../values/sentence.ts";

/** The task and what it did, with the round of its loop after the first. */
export function sayTask({ nodeId, iteration }: NodeKey, did: string): Sentence {
  return say`${taskLink(nodeId, iteration)} ${did}${iteration > 0 ? ` in round ${iteration + 1}` : ""}`;
}

export function sayDuring(tasks: NodeKey[]): Sentence {
  const links = tasks.map(({ nodeId, iteration }) => taskLink(nodeId, iteration));
  return links.length > 0 ? say` during ${listOf(links)}` : [];
}

export function sayApproval({ nodeId, iteration, title }: OpenTaskOf<"approval">): Sentence {
  return title === null
    ? say`the approval ${taskLink(nodeId, iteration)}`
    : say`the approval "${title}" (${taskLink(nodeId, iteration)})`;
}

export function sayQuestion({ nodeId, iteration, prompt }: OpenTaskOf<"question">): Sentence {
  return say`"${prompt}" (${taskLink(nodeId, iteration)})`;
}
