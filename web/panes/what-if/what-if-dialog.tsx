import { type ReactElement, useState } from "react";
import { create } from "zustand";
import "./what-if.css";
import type { RehearsedNextRow } from "../../../shared/analysis/next-rows/next-rows.ts";
import type { Moment } from "../../../shared/queries/views/moment.ts";
import type { Sentence } from "../../../shared/values/sentence.ts";
import { Dialog } from "../../controls/dialog.tsx";
import { SentenceText } from "../../controls/sentence.tsx";
import { toastFailure } from "../../controls/toast.tsx";
import { useCommands } from "../../state/commands.ts";
import type { RunSession } from "../../state/run-session.ts";
import { queries } from "../../state/worker/queries.ts";
import { isSimulated } from "./branch.ts";
import { type EditDraft, type EditFields, EditForm, fieldsOf } from "./edit-form.tsx";

interface WhatIfOption {
  label: string;
  description: string | null;
  draft: EditDraft;
}

/** The open dialog. It keeps the moment that it was opened at, even if a live run goes on. */
interface WhatIfQuestion {
  moment: Moment;
  title: string;
  options: WhatIfOption[];
  first: number;
  /** Why the event that was asked for is not among the options. */
  notice?: Sentence;
}

const useDialog = create<{ asked?: WhatIfQuestion }>(() => ({}));

export const draftOf = (nextRow: RehearsedNextRow): EditDraft => ({
  op: "insert",
  nextRow,
  json: JSON.stringify(nextRow.row.payload, null, 2),
});

export const momentOf = (session: RunSession): Moment => session.store.getState().moment as Moment;

/** The next rows come first among its options, in their own order. */
async function questionAt(moment: Moment): Promise<{ question: WhatIfQuestion; nextRows: RehearsedNextRow[] }> {
  const address = { run: moment.run, machine: moment.machine, seq: moment.seq };
  const [nextRows, input] = await Promise.all([
    queries.nextRows(address),
    queries.valueText({ ...address, seq: -1, path: ["payload"] }),
  ]);
  const actor = moment.recorded ? (moment.machine ?? undefined) : undefined;
  const row = { kind: "signal", signalName: "", correlationId: null, actor, payload: {} } as const;
  const options: WhatIfOption[] = [
    ...nextRows.map((nextRow) => ({
      label: nextRow.label,
      description: nextRow.taken
        ? nextRow.description
        : [nextRow.description, "would have no effect here"].filter(Boolean).join(" "),
      draft: draftOf(nextRow),
    })),
    {
      label: moment.recorded ? "Send another event" : "Send another signal",
      description: null,
      draft: { op: "insert", nextRow: { row }, named: true, json: "{}" },
    },
    {
      label: "Change the input",
      description: moment.recorded ? "Replays the root from its start" : "Folds every row again",
      draft: { op: "input", json: input },
    },
  ];
  const place = moment.seq < 0 ? "at the start" : `after row ${moment.seq}`;
  const title = actor === undefined ? `What if, ${place}…` : `What if, ${place}, for ${actor}…`;
  return { question: { moment, title, options, first: 0 }, nextRows };
}

export async function askWhatIf(moment: Moment, wanted?: (nextRow: RehearsedNextRow) => boolean): Promise<void> {
  const { question, nextRows } = await questionAt(moment);
  const wantedIndex = nextRows.findIndex((nextRow) => wanted?.(nextRow));
  useDialog.setState({ asked: { ...question, first: Math.max(0, wantedIndex) } });
}

/** Opens on the row that gives the event. Where none does, it says why, and opens on a signal to name. */
export async function askForEvent(moment: Moment, event: string): Promise<void> {
  const { run, machine, seq } = moment;
  const { question, nextRows } = await questionAt(moment);
  const found = await queries.nextRowFor({ run, machine, seq, event });
  const start = "index" in found ? { first: found.index } : { first: nextRows.length, notice: found.reason };
  useDialog.setState({ asked: { ...question, ...start } });
}

export function askOnly(moment: Moment, title: string, draft: EditDraft): void {
  useDialog.setState({ asked: { moment, title, options: [{ label: title, description: null, draft }], first: 0 } });
}

export async function askEdit(moment: Moment): Promise<void> {
  const { run, machine, seq, row } = moment;
  const json = await queries.valueText({ run, machine, seq, path: ["payload"] });
  if (row) askOnly(moment, `What if row ${seq} (${row.name}) had been different?`, { op: "replace", json });
  else askOnly(moment, "What if the input had been different?", { op: "input", json });
}

export function askDrop(moment: Moment): void {
  if (moment.row) askOnly(moment, `What if row ${moment.seq} (${moment.row.name}) had never come?`, { op: "drop" });
}

function Asked({ session, asked }: { session: RunSession; asked: WhatIfQuestion }): ReactElement {
  const { moment, title, options, first, notice } = asked;
  const [chosen, setChosen] = useState(first);
  const [typed, setTyped] = useState<Record<number, EditFields>>({});
  const { draft } = options[chosen];
  const { view } = session.store.getState();
  const fields = typed[chosen] ?? fieldsOf(draft, !(view && isSimulated(view.run)));
  const onChange = (changed: EditFields): void => setTyped({ ...typed, [chosen]: changed });
  const close = (): void => useDialog.setState({ asked: undefined });
  const form = <EditForm key={chosen} {...{ session, moment, draft, fields, onChange }} onDone={close} />;
  return (
    <Dialog title={title} wide={options.length > 1} onClose={close}>
      {notice && (
        <p className="strip" data-tone="warn" role="status">
          <SentenceText text={notice} />
        </p>
      )}
      {options.length === 1 ? (
        form
      ) : (
        <div className="what-if">
          <div>
            {options.map(({ label, description }, index) => (
              <button
                key={label + description}
                type="button"
                className="what-if-option"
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
