import type { ReactElement } from "react";
import { numbered } from "../../controls/numbered.ts";
import { SentenceText } from "../../controls/sentence.tsx";
import { useChosenFrame, useFrames } from "../../state/run-frames.ts";
import type { RunSession } from "../../state/run-session.ts";
import { describeFrame } from "../timeline/describe-frame.ts";

/** The frame that was chosen on the timeline, if one was. */
export function FrameCard({ session }: { session: RunSession }): ReactElement | null {
  const frames = useFrames(session);
  const frame = useChosenFrame(session);
  if (!frame) return null;
  const { title, facts } = describeFrame(frames, frame);
  return (
    <section className="card" aria-label="Frame">
      <h3>{title}</h3>
      {numbered(facts).map(({ item, key }) => (
        <p key={key}>
          <SentenceText text={item} />
        </p>
      ))}
    </section>
  );
}
