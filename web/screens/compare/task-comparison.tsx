import { X } from "lucide-react";
import type { ReactElement } from "react";
import type { Both } from "../../../shared/analysis/compare/sides.ts";
import { stateWords } from "../../../shared/analysis/tasks/describe-task.ts";
import type { Task, TaskAttempt } from "../../../shared/runs/task.ts";
import type { ClippedText, Exchange } from "../../../shared/runs/transcript.ts";
import { Section } from "../../controls/section.tsx";
import { costText, findTask } from "../../panes/tasks/task-detail.tsx";
import { TextBox, TextDiff } from "../../panes/tasks/texts.tsx";
import { useExchange } from "../../panes/tasks/use-transcript.ts";
import { shift } from "../../state/route.ts";
import type { RunSession } from "../../state/run-session.ts";
import { useTasks } from "../../state/run-tasks.ts";

interface ComparedTask {
  summary: string;
  isLoading: boolean;
  exchange: Exchange | null | undefined;
}

function summaryOf(task: Task, attempt: TaskAttempt | undefined, model: string | null | undefined): string {
  if (!attempt) return `${stateWords(task.state)}, with no attempt`;
  const outcome = `attempt ${attempt.attempt} ${stateWords(attempt.state)}`;
  return [outcome, model, costText(task, attempt), attempt.error?.message].filter(Boolean).join(" · ");
}

/** The last attempt at the task in one run. */
function useComparedTask(session: RunSession, name: string): ComparedTask {
  const { list } = useTasks(session, { isNeeded: true });
  const task = list && findTask(list, name);
  const attempt = task?.attempts.at(-1);
  const { value: exchange, problem } = useExchange(task, attempt);
  const summary = task ? summaryOf(task, attempt, attempt?.model ?? exchange?.model) : "has no such task";
  const isLoading = !list || (attempt !== undefined && exchange === undefined && !problem);
  return { summary: problem?.message ?? (isLoading ? "…" : summary), isLoading, exchange };
}

function Texts({ title, a, b }: { title: string } & Both<ClippedText | null | undefined>): ReactElement | null {
  const only = a ?? b;
  if (!only) return null;
  return (
    <Section title={a && b ? title : `${title} · only ${a ? "A" : "B"} has one`}>
      {a && b ? <TextDiff a={a} b={b} label={title} /> : <TextBox {...only} label={title} />}
    </Section>
  );
}

/** One task's prompt and answer in both runs, word by word. */
export function TaskComparison({ sessions, name }: { sessions: Both<RunSession>; name: string }): ReactElement {
  const a = useComparedTask(sessions.a, name);
  const b = useComparedTask(sessions.b, name);
  return (
    <section className="task-comparison of-two-runs stack pane scroll" aria-label="The task in both runs">
      <div className="task-title">
        <h2 className="clip mono">{name}</h2>
        <button type="button" className="copy" aria-label="Close the task" onClick={() => shift({ task: undefined })}>
          <X size={15} />
        </button>
        <p className="muted">
          <b className="first">A</b> {a.summary}
        </p>
        <p className="muted">
          <b className="second">B</b> {b.summary}
        </p>
      </div>
      {!a.isLoading && !b.isLoading && (
        <>
          <Texts title="Prompt" a={a.exchange?.prompt} b={b.exchange?.prompt} />
          <Texts title="Answer" a={a.exchange?.response} b={b.exchange?.response} />
        </>
      )}
    </section>
  );
}
