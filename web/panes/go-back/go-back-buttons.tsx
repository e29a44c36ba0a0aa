import { memo, type ReactElement, useState } from "react";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import type { WayBack } from "../../../shared/replay/runtime.ts";
import { useCommands } from "../../state/commands.ts";
import { askedPlace } from "../../state/run-frames.ts";
import type { RunSession } from "../../state/run-session.ts";
import { GoBackDialog, type GoBackQuestion } from "./go-back-dialog.tsx";

/** Rewind and fork, from the playhead. */
export const GoBackButtons = memo(function GoBackButtons({
  session,
  view,
}: {
  session: RunSession;
  view: RunView;
}): ReactElement {
  const [question, setQuestion] = useState<GoBackQuestion>();
  const ask = (way: WayBack): void => setQuestion({ way, ...askedPlace(view) });
  useCommands(() => [
    { title: "Rewind to here…", keys: ["r"], run: () => ask("rewind") },
    { title: "Fork from here…", keys: ["b"], run: () => ask("fork") },
  ]);
  return (
    <>
      <button type="button" className="button" title="Take this run back to the playhead" onClick={() => ask("rewind")}>
        Rewind…
      </button>
      <button type="button" className="button" title="Start a new run from the playhead" onClick={() => ask("fork")}>
        Fork…
      </button>
      {question && <GoBackDialog {...{ session, view, question }} onClose={() => setQuestion(undefined)} />}
    </>
  );
});
