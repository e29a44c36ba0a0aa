import { memo, type ReactElement } from "react";
import { inputText } from "../../../shared/analysis/tasks/join-steps.ts";
import type { Task, TaskAttempt } from "../../../shared/runs/task.ts";
import type { AgentStep, TextStep, ToolStep } from "../../../shared/runs/transcript.ts";
import { clockText } from "../../../shared/values/amounts.ts";
import { visible } from "../../../shared/values/visible-text.ts";
import { numbered } from "../../controls/numbered.ts";
import { Section } from "../../controls/section.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import { TaskMark } from "./task-mark.tsx";
import { Omitted } from "./texts.tsx";
import { useSteps } from "./use-transcript.ts";

const TEXT_LOOKS: Record<TextStep["kind"], { className: string; tag?: string }> = {
  said: { className: "" },
  output: { className: "" },
  thought: { className: "muted", tag: "thought" },
  warning: { className: "warn", tag: "warning" },
  stderr: { className: "mono muted", tag: "stderr" },
};

/** A text that is longer, or has several lines, starts closed. */
const SHORT_TEXT = 160;

function Words({ step }: { step: TextStep }): ReactElement {
  const { className, tag } = TEXT_LOOKS[step.kind];
  return (
    <p className={`step-text ${className}`}>
      {tag && <span className="step-tag">{tag}</span>}
      {visible(step.text.trim())}
      <Omitted count={step.omitted} />
    </p>
  );
}

function Call({ step }: { step: ToolStep }): ReactElement {
  const { name, ok, result } = step;
  const input = visible(inputText(step));
  const output = visible(result?.text.trim() ?? "");
  const tone = ok === false ? "bad" : "muted";
  const state = ok ? "finished" : "failed";
  return (
    <details className="step-call mono">
      <summary>
        <span className="row">
          <TaskMark state={ok === null ? "pending" : state} label={ok === null ? "no result" : undefined} />
          <span className="clip step-name">{visible(name)}</span>
          <span className="clip muted step-brief">{input.slice(0, SHORT_TEXT)}</span>
        </span>
        {output && <span className={`step-brief step-result ${tone}`}>{output.slice(0, SHORT_TEXT)}</span>}
      </summary>
      <p className="step-text code-block">
        {input || visible(name)}
        <Omitted count={step.input?.omitted ?? 0} />
      </p>
      {result && (
        <p className={`step-text code-block ${tone}`}>
          {output}
          <Omitted count={result.omitted} />
        </p>
      )}
    </details>
  );
}

const Step = memo(function Step({ step, startedAt }: { step: AgentStep; startedAt: number }): ReactElement {
  return (
    <li className="step">
      <time className="mono muted">{clockText(step.at - startedAt)}</time>
      {step.kind === "tool" ? <Call step={step} /> : <Words step={step} />}
    </li>
  );
});

interface StepListProps {
  task: Task;
  attempt: TaskAttempt;
  /** Later steps lie after the playhead. */
  until: number | undefined;
}

/** What the agent said and called. */
export function StepList({ task, attempt, until = Number.POSITIVE_INFINITY }: StepListProps): ReactElement | null {
  const { steps = [], problem, readMore } = useSteps(task, attempt);
  const shown = steps.filter(({ at }) => at <= until);
  if (shown.length === 0 && !problem && !readMore) return null;
  return (
    <Section title="Did">
      <ol className="steps" aria-label="Steps">
        {numbered(shown).map(({ item, key }) => (
          <Step key={key} step={item} startedAt={attempt.startedAt} />
        ))}
      </ol>
      {problem && (
        <p className="bad" role="alert">
          <ProblemText problem={problem} />
        </p>
      )}
      {readMore && shown.length === steps.length && (
        <button type="button" className="button small" style={{ justifySelf: "start" }} onClick={readMore}>
          Show more steps
        </button>
      )}
    </Section>
  );
}
