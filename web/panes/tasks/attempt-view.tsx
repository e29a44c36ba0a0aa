import { type ReactElement, type ReactNode, useState } from "react";
import { roundText } from "../../../shared/analysis/tasks/earlier-round.ts";
import { isUnderWay, type Task, type TaskAttempt, taskName } from "../../../shared/runs/task.ts";
import type { ClippedText, Exchange } from "../../../shared/runs/transcript.ts";
import { visible } from "../../../shared/values/visible-text.ts";
import { CopyButton } from "../../controls/copy.tsx";
import { Section } from "../../controls/section.tsx";
import { StepList } from "./step-list.tsx";
import { TextBox, TextDiff } from "./texts.tsx";
import { useExchange } from "./use-transcript.ts";

interface AskedProps {
  prompt: ClippedText;
  /** The same task in the round before. */
  earlier: Task | undefined;
}

function Asked({ prompt, earlier }: AskedProps): ReactElement {
  const [compares, setCompares] = useState(false);
  const other = useExchange(compares ? earlier : undefined, earlier?.attempts.at(-1)).value?.prompt;
  const actions = (
    <>
      {earlier && (
        <button
          type="button"
          className="link task-action"
          aria-pressed={compares}
          onClick={() => setCompares(!compares)}
        >
          {compares ? "Comparing" : "Compare"} with {roundText(earlier) || taskName(earlier)}
        </button>
      )}
      {prompt.omitted === 0 && <CopyButton what="the prompt" text={() => prompt.text} />}
    </>
  );
  return (
    <Section title="Asked" action={actions}>
      {other ? <TextDiff a={other} b={prompt} label="Prompt" /> : <TextBox {...prompt} label="Prompt" />}
    </Section>
  );
}

function Failure({ attempt, stack }: { attempt: TaskAttempt; stack: string | null | undefined }): ReactElement | null {
  if (!attempt.error) return null;
  const hasFailed = attempt.state === "failed";
  return (
    <div className="card" data-tone={hasFailed ? "bad" : undefined}>
      <h3 className={hasFailed ? "bad" : undefined}>{hasFailed ? "Failed" : "Stopped"}</h3>
      <p className="step-text">{visible(attempt.error.message)}</p>
      {stack && (
        <details>
          <summary className="muted">Stack</summary>
          <p className="code-block">{visible(stack)}</p>
        </details>
      )}
    </div>
  );
}

interface AttemptViewProps {
  task: Task;
  /** As it stood at the playhead. */
  attempt: TaskAttempt;
  /** As it stands now. */
  whole: TaskAttempt;
  exchange: Exchange | null | undefined;
  earlier: Task | undefined;
  /** What came of it: its row, or why it has none. */
  outcome: ReactNode;
}

/** One attempt from its prompt to its answer. */
export function AttemptView({ task, attempt, whole, exchange, earlier, outcome }: AttemptViewProps): ReactElement {
  const isCutOff = attempt !== whole;
  const response = isUnderWay(attempt.state) ? undefined : exchange?.response;
  return (
    <>
      <Failure attempt={attempt} stack={exchange?.stack} />
      {exchange?.prompt && <Asked prompt={exchange.prompt} earlier={earlier} />}
      <StepList task={task} attempt={whole} until={isCutOff ? attempt.until : undefined} />
      <Section title={task.kind === "agent" || task.kind === "human" ? "Answered" : "Result"}>
        {response && <TextBox {...response} label="Answer" />}
        <p className="muted">{outcome}</p>
      </Section>
    </>
  );
}
