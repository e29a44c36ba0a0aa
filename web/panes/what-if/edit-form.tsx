import { type ReactElement, useState } from "react";
import type { RehearsedNextRow } from "../../../shared/analysis/next-rows/next-rows.ts";
import { type GuardAnswers, splitAnswers, withAnswers } from "../../../shared/machine/guard-answers.ts";
import type { Moment } from "../../../shared/queries/views/moment.ts";
import type { Edit } from "../../../shared/runs/what-if.ts";
import { Form } from "../../controls/form.tsx";
import { JsonField, parseJson } from "../../controls/json-field.tsx";
import { SuggestionList } from "../../controls/suggestion.tsx";
import type { RunSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { apply, carriesOn, isSimulated } from "./branch.ts";
import { GuardQuestions } from "./guard-questions.tsx";

/** What the form starts from. `json` is the text to edit. */
export type EditDraft =
  | { op: "insert"; nextRow: Pick<RehearsedNextRow, "row">; named?: boolean; json: string }
  | { op: "replace" | "input"; json: string }
  | { op: "drop"; json?: undefined };

interface EditFormProps {
  session: RunSession;
  moment: Moment;
  draft: EditDraft;
  onDone(): void;
}

/** The answers for guards get buttons of their own, and the rest stays text. */
function fieldsOf({ json = "" }: EditDraft): { json: string; answers: GuardAnswers } {
  if (!json.includes('"$guards"')) return { json, answers: {} };
  const { value, answers } = splitAnswers(parseJson(json));
  return { json: JSON.stringify(value, null, 2), answers };
}

export function EditForm({ session, moment, draft, onDone }: EditFormProps): ReactElement {
  const { view } = session.store.getState();
  const { seq, position, row } = moment;
  const simulated = view !== undefined && isSimulated(view.run);
  const [first] = useState(() => fieldsOf(draft));
  const [json, setJson] = useState(first.json);
  const [answers, setAnswers] = useState(first.answers);
  const [key, setKey] = useState(draft.op === "insert" ? draft.nextRow.row : undefined);
  const [keepLater, setKeepLater] = useState(!simulated);
  const goesOn = carriesOn(session, { op: draft.op, after: seq });
  const hasLater = draft.op === "input" ? view?.seqs.length !== 0 : position < (view?.seqs.length ?? 0);

  function editOf(): Edit {
    if (draft.op === "drop") return { op: "drop", seq };
    const payload = withAnswers(parseJson(json), answers);
    if (key) return { op: "insert", after: seq, row: { ...key, payload } };
    return draft.op === "input" ? { op: "input", input: payload } : { op: "replace", seq, payload };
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
      <input type="checkbox" checked={keepLater} onChange={({ target }) => setKeepLater(target.checked)} />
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
            onChange={({ target }) => setKey({ ...key, signalName: target.value })}
          />
          {!moment.recorded && (
            <input
              className="field grow"
              aria-label="Correlation id"
              placeholder="Correlation id (optional)"
              value={key.correlationId ?? ""}
              onChange={({ target }) => setKey({ ...key, correlationId: target.value || null })}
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
              onClick={() => setJson(JSON.stringify({ ...decision, approved }, null, 2))}
            >
              {approved ? "Approve" : "Deny"}
            </button>
          ))}
        </div>
      )}
      {draft.op !== "drop" && (
        <JsonField label={draft.op === "input" ? "Input" : "Payload"} value={json} onChange={setJson} />
      )}
      <GuardQuestions answers={answers} onChange={setAnswers} />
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
