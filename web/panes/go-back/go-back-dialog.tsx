import { type ReactElement, useState } from "react";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import type { WayBack } from "../../../shared/replay/runtime.ts";
import { rowOrStart } from "../../../shared/values/sentence.ts";
import { Dialog } from "../../controls/dialog.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import { SuggestionList } from "../../controls/suggestion.tsx";
import { toastFailure } from "../../controls/toast.tsx";
import { can } from "../../state/abilities.ts";
import type { RunSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { askWhatIf, momentOf } from "../what-if/what-if-dialog.tsx";

/** It keeps the place that it was asked at, even if a live run goes on. */
export interface GoBackQuestion {
  way: WayBack;
  seq: number;
  frame: number | undefined;
}

const WAYS: Record<WayBack, { verb: string; effect: string; other: WayBack }> = {
  rewind: { verb: "Rewind to", effect: "A rewind takes this run itself back.", other: "fork" },
  fork: {
    verb: "Fork at",
    effect: "A fork is a new run from this point, and leaves this one as it is.",
    other: "rewind",
  },
};

function Command({ view, question }: { view: RunView; question: GoBackQuestion }): ReactElement {
  const asked = { run: view.run.id, ...question };
  const { value, problem } = useAnswer(JSON.stringify(asked), view, () => queries.goBack(asked));
  return (
    <>
      <p className="muted">
        {WAYS[question.way].effect} Only {view.engine.name} changes its runs, so Foldback shows the command and never
        runs it.
      </p>
      {problem && (
        <p className="bad" role="alert">
          <ProblemText problem={problem} />
        </p>
      )}
      {!problem && (value ? <SuggestionList {...value} /> : <p className="muted">Rehearsing the command…</p>)}
    </>
  );
}

function sayNoFrames({ run }: RunView): string {
  if (run.origin === "what-if")
    return "This run is a what-if, so there is nothing real to take back. For that, open its parent.";
  if (run.origin === "simulation") return "This run is a simulation, so there is nothing real to take back.";
  if (run.hasStates) return "This run is a recording, and the program that made it can't be taken back.";
  return "This run has no frames, so no engine can take it back.";
}

interface GoBackDialogProps {
  session: RunSession;
  view: RunView;
  question: GoBackQuestion;
  onClose(): void;
}

export function GoBackDialog({ session, view, question, onClose }: GoBackDialogProps): ReactElement {
  const { seq, frame } = question;
  const [way, setWay] = useState(question.way);
  const row = rowOrStart(seq);
  const hasCommands = view.engine.hasCommands && view.run.hasFrames;
  const { verb, other } = WAYS[way];
  function whatIf(): void {
    onClose();
    askWhatIf(momentOf(session)).catch(toastFailure);
  }
  return (
    <Dialog title={`${verb} ${frame === undefined ? row : `frame ${frame}, at ${row}`}`} onClose={onClose}>
      <div className="stack dialog-body">
        {hasCommands ? (
          <Command view={view} question={{ ...question, way }} />
        ) : (
          <p>
            {sayNoFrames(view)} To go on differently from {row}, make a what-if: it is a new run, and leaves this one as
            it is.
          </p>
        )}
        <div className="row wrap">
          {hasCommands && (
            <button type="button" className="button" onClick={() => setWay(other)}>
              {other === "fork" ? "Fork instead" : "Rewind instead"}
            </button>
          )}
          {can.save && (
            <button type="button" className={hasCommands ? "button" : "button primary"} onClick={whatIf}>
              {hasCommands ? "Try a what-if first" : "What if…"}
            </button>
          )}
        </div>
      </div>
    </Dialog>
  );
}
