import type { ActorStatus } from "../../../shared/machine/recording.ts";
import type { ActorStanding } from "../../../shared/queries/views/actors.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";

export const STATUS_LOOKS: Record<ActorStatus, { word: string; tone: string }> = {
  active: { word: "running", tone: "muted" },
  done: { word: "done", tone: "good" },
  error: { word: "failed", tone: "bad" },
  stopped: { word: "stopped", tone: "muted" },
};

export function seqAt({ seqs }: RunView, position: number): number {
  return seqs[position - 1] ?? -1;
}

export function placeText(view: RunView, position: number | null): string {
  if (position === null) return "at the end";
  return position === 0 ? "at the start" : `at row ${seqAt(view, position)}`;
}

/** An actor's state, or how and where it ended. */
export function standingText(view: RunView, { status, state, since }: ActorStanding): string {
  const { word } = STATUS_LOOKS[status];
  if (status === "active") return state || word;
  return [`${word} ${placeText(view, since)}`, state].filter(Boolean).join(" · ");
}
