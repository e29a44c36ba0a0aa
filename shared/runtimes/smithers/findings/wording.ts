import type { NodeKey, OpenTaskOf } from "../../../runs/standing.ts";
import { type Sentence, say, taskLink } from "../../../values/sentence.ts";

/** The task and what it did, with the round of its loop after the first. */
export function sayTask({ nodeId, iteration }: NodeKey, did: string): Sentence {
  return say`${taskLink(nodeId)} ${did}${iteration > 0 ? ` in round ${iteration + 1}` : ""}`;
}

export function sayApproval({ nodeId, title }: OpenTaskOf<"approval">): Sentence {
  return title === null ? say`the approval ${taskLink(nodeId)}` : say`the approval "${title}" (${taskLink(nodeId)})`;
}

export function sayQuestion({ nodeId, prompt }: OpenTaskOf<"question">): Sentence {
  return say`"${prompt}" (${taskLink(nodeId)})`;
}
