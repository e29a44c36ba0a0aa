import type { ReactElement } from "react";
import type { RehearsedNextRow } from "../../../shared/analysis/next-rows/next-rows.ts";
import { type GuardAnswers, splitAnswers, withAnswers } from "../../../shared/machine/guard-answers.ts";
import type { Moment } from "../../../shared/queries/views/moment.ts";
import type { NewRow } from "../../../shared/runs/row.ts";
import type { Edit } from "../../../shared/runs/what-if.ts";
import { Form } from "../../controls/form.tsx";
import { JsonField, parseJson } from "../../controls/json-field.tsx";
import { SuggestionList } from "../../controls/suggestion.tsx";
import type { RunSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { apply, carriesOn } from "./branch.ts";
import { GuardQuestions } from "./guard-questions.tsx";

/** What the form starts from. `json` is the text to edit. */
export type EditDraft =
  | { op: "insert"; nextRow: Pick<RehearsedNextRow, "row" | "replaces">; named?: boolean; json: string }
  | { op: "replace" | "input"; json: string }
  | { op: "drop"; json?: undefined };

/** The form as it is filled in. */
export interface EditFields {
  json: string;
  answers: GuardAnswers;
  /** Of a row to add. */
  key: NewRow | undefined;
  keepLater: boolean;
}

interface EditFormProps {
  session: RunSession;
  moment: Moment;
  draft: EditDraft;
  fields: EditFields;
  onChange(fields: EditFields): void;
  onDone(): void;
}

/** The answers for guards get buttons of their own, and the rest stays text. */
export function fieldsOf(draft: EditDraft, keepLater: boolean): EditFields {
  const { json = "" } = draft;
  const key = draft.op === "insert" ? draft.nextRow.row : undefined;
  if (!json.includes('"$guards"')) return { json, answers: {}, key, keepLater };
  const { value, answers } = splitAnswers(parseJson(json));
  return { json: JSON.stringify(value, null, 2), answers, key, keepLater };
}

export function EditForm({ session, moment, draft, fields, onChange, onDone }: EditFormProps): ReactElement {
  const { view } = session.store.getState();
  const { seq, position, row } = moment;
  const { json, answers, key, keepLater } = fields;
  const set = (changed: Partial<EditFields>): void => onChange({ ...fields, ...changed });
  const goesOn = carriesOn(session, { op: draft.op, after: seq });
  const hasLater = position < (view?.seqs.length ?? 0);
  const replaces = draft.op === "insert" ? draft.nextRow.replaces : undefined;

  function editOf(): Edit {
    if (draft.op === "drop") return { op: "drop", seq };
    const payload = withAnswers(parseJson(json), answers);
    if (key) return { op: "insert", after: seq, row: { ...key, payload } };
    return draft.op === "input" ? { op: "input", input: payload, after: seq } : { op: "replace", seq, payload };
  }

  let edit: Edit | undefined;
  try {
    edit = editOf();
  } catch {
    // Half-typed JSON is reported when the form is sent.
  }
  const decision =
    edit?.op === "replace" && row?.kind === "approval" ? (edit.payload as { approved?: boolean }) : undefined;

  function askForRecipes(made: Edit): ReturnType<typeof queries.recipes> {
    const keepsAllRows = made.op === "input" && seq < 0 && keepLater;
    const sample = draft.op === "insert" ? draft.nextRow.row.payload : undefined;
    const from = keepsAllRows ? (view?.seqs.at(-1) ?? -1) : seq;
    return queries.recipes({ run: moment.run, seq: from, change: { edit: made, sample } });
  }

  const { value: real } = useAnswer(moment.run, JSON.stringify([edit, keepLater]), async () =>
    view?.engine.hasCommands && edit ? askForRecipes(edit) : undefined,
  );
  const keep = hasLater && (
    <label className="row">
      <input type="checkbox" checked={keepLater} onChange={({ target }) => set({ keepLater: target.checked })} />
      Keep the later rows
    </label>
  );
  return (
    <Form
      action={goesOn ? "Send" : "Create what-if"}
      footer={keep}
      onSubmit={async () => apply(session, editOf(), keepLater).then(onDone)}
    >
      {draft.op === "insert" && draft.named && key?.kind === "signal" && (
        <div className="row">
          <input
            className="field grow"
            required
            aria-label={moment.recorded ? "Event type" : "Signal name"}
            placeholder={moment.recorded ? "Event type" : "Signal name"}
            value={key.signalName}
            onChange={({ target }) => set({ key: { ...key, signalName: target.value } })}
          />
          {!moment.recorded && (
            <input
              className="field grow"
              aria-label="Correlation id"
              placeholder="Correlation id (optional)"
              value={key.correlationId ?? ""}
              onChange={({ target }) => set({ key: { ...key, correlationId: target.value || null } })}
            />
          )}
        </div>
      )}
      {typeof decision?.approved === "boolean" && (
        <div className="row">
          {[true, false].map((approved) => (
            <button
              key={String(approved)}
              type="button"
              className="button"
              aria-pressed={decision.approved === approved}
              onClick={() => set({ json: JSON.stringify({ ...decision, approved }, null, 2) })}
            >
              {approved ? "Approve" : "Deny"}
            </button>
          ))}
        </div>
      )}
      {draft.op !== "drop" && (
        <JsonField
          label={draft.op === "input" ? "Input" : "Payload"}
          value={json}
          onChange={(typed) => set({ json: typed })}
        />
      )}
      <GuardQuestions answers={answers} onChange={(given) => set({ answers: given })} />
      {replaces !== undefined && (keepLater || replaces <= seq) && (
        <p className="warn">This replaces row {replaces}, as a task has only one output.</p>
      )}
      {!goesOn && (
        <p className="muted">
          This makes a hypothetical branch, and leaves the run as it is.{" "}
          {moment.recorded
            ? "Only the actor that it changes is replayed, against the events that the others sent."
            : "No task runs: any output that is kept is the recorded one."}
        </p>
      )}
      {real && (
        <details className="card">
          <summary>Do it for real in {view?.engine.name}</summary>
          <SuggestionList {...real} />
        </details>
      )}
    </Form>
  );
}
