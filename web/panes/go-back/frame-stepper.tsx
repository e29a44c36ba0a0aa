import { StepBack, StepForward } from "lucide-react";
import { memo, type ReactElement, useCallback } from "react";
import "./go-back.css";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { toast } from "../../controls/toast.tsx";
import { useCommands } from "../../state/commands.ts";
import { frameBeside, frameIndexAt } from "../../state/frame-steps.ts";
import { askedPlace, toFrame, useFrames, useNamedFrame } from "../../state/run-frames.ts";
import { type RunSession, useSession } from "../../state/run-session.ts";
import { Tool } from "../timeline/tool.tsx";

/** The playhead's frame, between the buttons that step to its neighbours. */
export const FrameStepper = memo(function FrameStepper({
  session,
  view,
}: {
  session: RunSession;
  view: RunView;
}): ReactElement {
  const frames = useFrames(session);
  const named = useNamedFrame();
  const current = useSession(session, ({ moment }) => frames[frameIndexAt(frames, moment?.seq ?? -1, named)]);
  const step = useCallback(
    (direction: 1 | -1): void => {
      const { seq, frame } = askedPlace(view);
      const next = frameBeside(frames, seq, frame, direction);
      if (next) toFrame(next);
      else if (session.store.getState().history) toast(`There is no ${direction > 0 ? "later" : "earlier"} frame.`);
    },
    [session, view, frames],
  );
  const back = useCallback(() => step(-1), [step]);
  const on = useCallback(() => step(1), [step]);
  useCommands(() => [
    { title: "Previous frame", keys: [","], run: back },
    { title: "Next frame", keys: ["."], run: on },
  ]);
  return (
    <>
      <Tool label="Previous frame" Icon={StepBack} act={back} />
      <span className={current ? "transport-frame" : "transport-frame muted"}>
        {current ? `frame ${current.frameNo}` : "no frame"}
      </span>
      <Tool label="Next frame" Icon={StepForward} act={on} />
    </>
  );
});
