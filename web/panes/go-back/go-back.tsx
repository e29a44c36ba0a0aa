import { type ReactElement, useState } from "react";
import { Dialog } from "../../controls/dialog.tsx";
import { SuggestionList } from "../../controls/suggestion.tsx";
import { type RunSession, useSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { momentOf } from "../what-if/what-if-dialog.tsx";

function GoBackForReal({ session, onClose }: { session: RunSession; onClose(): void }): ReactElement {
  const engine = useSession(session, ({ view }) => view?.engine.name);
  const [{ run, seq }] = useState(() => momentOf(session));
  const { value: found } = useAnswer(run, seq, () => queries.recipes({ run, seq }));
  return (
    <Dialog title={`Go back to here in ${engine}`} onClose={onClose}>
      <div className="stack dialog-body">
        {found ? <SuggestionList {...found} /> : <p className="muted">Looking for the frame…</p>}
      </div>
    </Dialog>
  );
}

export function GoBackButtons({ session }: { session: RunSession }): ReactElement | null {
  const engine = useSession(session, ({ view }) => view?.engine);
  const [showsCommands, setShowsCommands] = useState(false);
  if (!engine?.hasCommands) return null;
  return (
    <>
      <button
        type="button"
        className="button small"
        title={`The ${engine.name} commands to fork or rewind to here`}
        onClick={() => setShowsCommands(true)}
      >
        Fork…
      </button>
      {showsCommands && <GoBackForReal session={session} onClose={() => setShowsCommands(false)} />}
    </>
  );
}
