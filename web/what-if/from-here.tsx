import { memo, type ReactElement, useState } from "react";
import { create } from "zustand";
import "./what-if.css";
import { recipes } from "../../shared/analysis/commands.ts";
import type { Choice } from "../../shared/analysis/moves.ts";
import type { Moment, StateView } from "../../shared/replay/views/moment.ts";
import { Dialog } from "../controls/dialog.tsx";
import { Section } from "../detail/section.tsx";
import { toastFailure } from "../shell/toast.tsx";
import { useCommands } from "../state/commands.ts";
import { type RunSession, useSession } from "../state/run-session.ts";
import { useAnswer } from "../state/use-answer.ts";
import { inspector, report } from "../worker/inspectors.ts";
import { apply, branch, isSimulated } from "./branch.ts";
import { type Draft, EditForm } from "./edit-form.tsx";
import { Recipes } from "./recipes.tsx";

interface Option {
  label: string;
  description: string | null;
  draft: Draft;
}

/** The open dialog. It keeps the moment that it was opened at, even if a live run goes on. */
const useDialog = create<{ asked?: { moment: Moment; title: string; options: Option[]; first: number } }>(() => ({}));

const draftOf = (choice: Choice): Draft => ({
  op: "insert",
  choice,
  json: JSON.stringify(choice.row.payload, null, 2),
});

const momentOf = (session: RunSession): Moment => session.store.getState().moment as Moment;

async function askWhatIf(moment: Moment, wanted?: (choice: Choice) => boolean): Promise<void> {
  const place = { run: moment.run, machine: moment.machine, seq: moment.seq };
  const [choices, input] = await Promise.all([
    inspector.choices(place),
    inspector.valueText({ ...place, seq: -1 }, ["payload"]),
  ]);
  const row = { kind: "signal", signalName: "", correlationId: null, payload: {} } as const;
  const options: Option[] = [
    ...choices.map((choice) => ({
      label: choice.label,
      description: choice.taken
        ? choice.description
        : [choice.description, "would have no effect here"].filter(Boolean).join(" "),
      draft: draftOf(choice),
    })),
    {
      label: "Send another signal",
      description: null,
      draft: { op: "insert", choice: { row, approval: false }, named: true, json: "{}" },
    },
    { label: "Change the input", description: "Folds every row again", draft: { op: "input", json: input } },
  ];
  const title = moment.seq < 0 ? "What if, at the start…" : `What if, after row ${moment.seq}…`;
  useDialog.setState({
    asked: {
      moment,
      title,
      options,
      first: Math.max(
        0,
        choices.findIndex((choice) => wanted?.(choice)),
      ),
    },
  });
}

function askOnly(moment: Moment, title: string, draft: Draft): void {
  useDialog.setState({ asked: { moment, title, options: [{ label: title, description: null, draft }], first: 0 } });
}

async function askEdit(moment: Moment): Promise<void> {
  const { run, machine, seq, row } = moment;
  const json = await inspector.valueText({ run, machine, seq }, ["payload"]);
  if (row) askOnly(moment, `What if row ${seq} (${row.name}) had been different?`, { op: "replace", json });
  else askOnly(moment, "What if the input had been different?", { op: "input", json });
}

function askDrop(moment: Moment): void {
  if (moment.row) askOnly(moment, `What if row ${moment.seq} (${moment.row.name}) had never come?`, { op: "drop" });
}

function Asked({
  session,
  asked,
}: {
  session: RunSession;
  asked: NonNullable<ReturnType<typeof useDialog.getState>["asked"]>;
}): ReactElement {
  const { moment, title, options, first } = asked;
  const [chosen, setChosen] = useState(first);
  const close = (): void => useDialog.setState({ asked: undefined });
  const form = <EditForm key={chosen} session={session} moment={moment} draft={options[chosen].draft} onDone={close} />;
  return (
    <Dialog title={title} wide={options.length > 1} onClose={close}>
      {options.length === 1 ? (
        form
      ) : (
        <div className="what-if">
          <div>
            {options.map(({ label, description }, index) => (
              <button
                key={label + description}
                type="button"
                className="choice"
                aria-pressed={index === chosen}
                onClick={() => setChosen(index)}
              >
                <span className="clip">{label}</span>
                {description && <small>{description}</small>}
              </button>
            ))}
          </div>
          {form}
        </div>
      )}
    </Dialog>
  );
}

export function WhatIfDialog({ session }: { session: RunSession }): ReactElement | null {
  const asked = useDialog((state) => state.asked);
  useCommands(() => [
    { title: "What if…", keys: ["w"], run: () => void askWhatIf(momentOf(session)).catch(toastFailure) },
    {
      title: "What if this row had been different?",
      keys: ["e"],
      run: () => void askEdit(momentOf(session)).catch(toastFailure),
    },
    { title: "What if this row had never come?", run: () => askDrop(momentOf(session)) },
  ]);
  return asked?.moment.run === session.run ? <Asked session={session} asked={asked} /> : null;
}

export function InTimeButton({ run, seq, after }: { run: string; seq: number; after: number }): ReactElement | null {
  if (report) return null;
  return (
    <button
      type="button"
      className="button small"
      style={{ justifySelf: "start", flex: "none" }}
      onClick={() => branch(run, { op: "move", seq, after }, true).catch(toastFailure)}
    >
      Had it arrived in time
    </button>
  );
}

/** In a simulation, what can happen next. One that needs no payload happens at a click. */
function Moves({ session, moment }: { session: RunSession; moment: Moment }): ReactElement {
  const { run, machine, seq } = moment;
  const { value: choices = [] } = useAnswer(JSON.stringify([run, machine, seq]), null, () =>
    inspector.choices({ run, machine, seq }),
  );
  const take = async (choice: Choice): Promise<void> => {
    if (JSON.stringify(choice.row.payload) !== "{}") askOnly(moment, choice.label, draftOf(choice));
    else await apply(session, { op: "insert", after: seq, row: choice.row }, false);
  };
  return (
    <>
      {choices.map((choice) => (
        <button
          key={choice.label}
          type="button"
          className="button primary chip"
          title={choice.description ?? undefined}
          onClick={() => take(choice).catch(toastFailure)}
        >
          <span className="clip">{choice.label}</span>
        </button>
      ))}
    </>
  );
}

export function Accepts({
  session,
  moment,
  accepts,
}: {
  session: RunSession;
  moment: Moment;
  accepts: StateView["accepts"];
}): ReactElement {
  const simulated = useSession(session, ({ view }) => !report && view !== undefined && isSimulated(view.run));
  const gives =
    (event: string) =>
    ({ description, row }: Choice): boolean =>
      description?.split(", ").includes(event) === true || (row.kind === "signal" && row.signalName === event);
  return (
    <Section title="Accepts now">
      <div className="row wrap">
        {simulated && <Moves session={session} moment={moment} />}
        {!simulated &&
          accepts.map(({ event, label, guarded }) => (
            <button
              key={event}
              type="button"
              className="button small chip"
              disabled={report !== undefined}
              onClick={() => askWhatIf(moment, gives(event)).catch(toastFailure)}
            >
              <span className="clip">{label}</span>
              {guarded && <span className="muted">[guarded]</span>}
            </button>
          ))}
      </div>
    </Section>
  );
}

const Actions = memo(function Actions({ session, hasRow }: { session: RunSession; hasRow: boolean }): ReactElement {
  return (
    <div className="row wrap">
      <button type="button" className="button primary" onClick={() => askWhatIf(momentOf(session)).catch(toastFailure)}>
        What if…
      </button>
      <button type="button" className="button" onClick={() => askEdit(momentOf(session)).catch(toastFailure)}>
        {hasRow ? "Edit this row" : "Change the input"}
      </button>
      {hasRow && (
        <button type="button" className="button" onClick={() => askDrop(momentOf(session))}>
          Drop it
        </button>
      )}
    </div>
  );
});

export function FromHere({ session, moment }: { session: RunSession; moment: Moment }): ReactElement | null {
  const run = useSession(session, ({ view }) => view?.run);
  const frames = useSession(session, ({ history }) => history?.frames);
  if (report || !run) return null;
  return (
    <Section title="From here">
      <Actions session={session} hasRow={moment.row !== null} />
      <Recipes title="Fork or rewind in Smithers" recipes={recipes(run, frames ?? [], moment.seq)} />
    </Section>
  );
}
