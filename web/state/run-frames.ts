// Which of a run's frames the playhead is at. Several may share a row, so the address can name one.

import { useEffect } from "react";
import type { FrameView } from "../../shared/queries/views/frame-views.ts";
import type { RunView } from "../../shared/queries/views/run-view.ts";
import { countUpTo } from "../../shared/values/sorted.ts";
import { namedAtRow } from "./frame-steps.ts";
import { shift, useRoute } from "./route.ts";
import { type RunSession, useSession } from "./run-session.ts";

const NO_FRAMES: FrameView[] = [];

/** The row and the frame that were last asked for. The panes may be a step behind. */
export function askedPlace({ seqs }: RunView): { seq: number; frame: number | undefined } {
  const { route } = useRoute.getState();
  const { at = Number.POSITIVE_INFINITY, frame } = route.screen === "run" ? route : {};
  return { seq: seqs[countUpTo(seqs, at) - 1] ?? -1, frame };
}

export function toFrame({ seq, frameNo }: FrameView): void {
  shift({ at: seq, frame: frameNo });
}

export function useFrames(session: RunSession): FrameView[] {
  return useSession(session, ({ history }) => history?.frames ?? NO_FRAMES);
}

export function useNamedFrame(): number | undefined {
  return useRoute(({ route }) => (route.screen === "run" ? route.frame : undefined));
}

/** The frame that the address names, once the panes show its row. */
export function useChosenFrame(session: RunSession): FrameView | undefined {
  const named = useNamedFrame();
  const frames = useFrames(session);
  return useSession(session, ({ moment }) => moment && namedAtRow(frames, moment.seq, named));
}

/** Takes the frame out of the address when the playhead leaves it, or it is gone. One named without a row gives the row. */
export function useFrameInAddress(session: RunSession): void {
  const named = useNamedFrame();
  const at = useRoute(({ route }) => (named !== undefined && "at" in route ? route.at : undefined));
  const history = useSession(session, (state) => state.history);
  useEffect(() => {
    if (named === undefined || !history) return;
    if (at !== undefined && namedAtRow(history.frames, at, named)) return;
    const frame = at === undefined && history.frames.find(({ frameNo }) => frameNo === named);
    if (frame) toFrame(frame);
    else shift({ frame: undefined });
  }, [named, at, history]);
}
