import { memo, type ReactElement } from "react";
import type { RehearsedNextRow } from "../../../shared/analysis/next-rows/next-rows.ts";
import type { Moment, StateView } from "../../../shared/queries/views/moment.ts";
import { Section } from "../../controls/section.tsx";
import { toastFailure } from "../../controls/toast.tsx";
import { can } from "../../state/abilities.ts";
import { type RunSession, useSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { apply, branch, isSimulated } from "./branch.ts";
import { useOneAtATime } from "./use-one-at-a-time.ts";
import { askDrop, askEdit, askForEvent, askOnly, askWhatIf, draftOf, momentOf } from "./what-if-dialog.tsx";

function useSimulated(session: RunSession): boolean {
  return useSession(session, ({ view }) => can.save && view !== undefined && isSimulated(view.run));
}

export function InTimeButton({ run, seq, after }: { run: string; seq: number; after: number }): ReactElement | null {
  const alone = useOneAtATime();
  if (!can.save) return null;
  return (
    <button
      type="button"
      className="button small"
      style={{ justifySelf: "start", flex: "none" }}
      onClick={alone(() => branch(run, { op: "move", seq, after }, true))}
    >
      Had it arrived in time
    </button>
  );
}

/** In a simulation, what can happen next. One that needs no payload happens at a click. */
function NextRows({ session }: { session: RunSession }): ReactElement {
  const moment = useSession(session, (state) => state.moment) as Moment;
  const { run, machine, seq } = moment;
  const { value: nextRows } = useAnswer(JSON.stringify([run, machine, seq]), null, () =>
    queries.nextRows({ run, machine, seq }),
  );
  const alone = useOneAtATime();
  const take = async (nextRow: RehearsedNextRow): Promise<void> => {
    const needsPayload = nextRow.takesAnyField || JSON.stringify(nextRow.row.payload) !== "{}";
    if (needsPayload) askOnly(moment, nextRow.label, draftOf(nextRow));
    else await apply(session, { op: "insert", after: seq, row: nextRow.row }, false);
  };
  return (
    <Section title="What happens next">
      <div className="row wrap moves">
        {nextRows?.length === 0 && <span className="muted">Nothing: the machine takes no event here.</span>}
        {nextRows?.map((nextRow) => (
          <button
            key={nextRow.label + nextRow.description}
            type="button"
            className="button primary chip"
            title={nextRow.description ?? undefined}
            onClick={alone(() => take(nextRow))}
          >
            <span className="clip">{nextRow.label}</span>
          </button>
        ))}
      </div>
    </Section>
  );
}

export function Accepts({
  session,
  accepts,
}: {
  session: RunSession;
  accepts: StateView["accepts"];
}): ReactElement | null {
  if (useSimulated(session)) return null;
  return (
    <Section title="Accepts now">
      <div className="row wrap">
        {accepts.map(({ event, label, guarded }) => (
          <button
            key={event}
            type="button"
            className="button small chip"
            disabled={!can.save}
            onClick={() => askForEvent(momentOf(session), event).catch(toastFailure)}
          >
            <span className="clip">{label}</span>
            {guarded && <span className="muted">[guarded]</span>}
          </button>
        ))}
      </div>
    </Section>
  );
}

/** What can be done from the playhead. It stays in view below the details. */
export const FromHere = memo(function FromHere({ session }: { session: RunSession }): ReactElement {
  const hasRow = useSession(session, ({ moment }) => Boolean(moment?.row));
  return (
    <div className="from-here stack">
      {useSimulated(session) && <NextRows session={session} />}
      <div className="row wrap">
        <button
          type="button"
          className="button small primary"
          onClick={() => askWhatIf(momentOf(session)).catch(toastFailure)}
        >
          What if…
        </button>
        <button type="button" className="button small" onClick={() => askEdit(momentOf(session)).catch(toastFailure)}>
          {hasRow ? "Edit this row" : "Change the input"}
        </button>
        {hasRow && (
          <button type="button" className="button small" onClick={() => askDrop(momentOf(session))}>
            Drop it
          </button>
        )}
      </div>
    </div>
  );
});
