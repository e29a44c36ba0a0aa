import { useEffect, useMemo, useState } from "react";
import { joinSteps } from "../../../shared/analysis/tasks/join-steps.ts";
import type { Task, TaskAttempt } from "../../../shared/runs/task.ts";
import type { AgentStep, AttemptAddress, Exchange } from "../../../shared/runs/transcript.ts";
import type { Problem } from "../../../shared/values/error.ts";
import { can } from "../../state/abilities.ts";
import { LIVE_TASKS_MS } from "../../state/run-tasks.ts";
import { type QueryResult, useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";

function addressOf({ run, id, iteration }: Task, { attempt }: TaskAttempt): AttemptAddress {
  return { run, id, iteration, attempt };
}

/** A rewind gives an attempt's number to a new one, which started at another time. */
function subjectOf(task: Task, attempt: TaskAttempt): string {
  return JSON.stringify([addressOf(task, attempt), attempt.startedAt]);
}

/** What the attempt was asked and what it answered. Without an attempt, nothing is read. */
export function useExchange(task: Task | undefined, attempt: TaskAttempt | undefined): QueryResult<Exchange | null> {
  const subject = task && attempt ? subjectOf(task, attempt) : null;
  return useAnswer(subject, attempt?.state, async () =>
    task && attempt ? queries.exchange(addressOf(task, attempt)) : null,
  );
}

interface ReadSteps {
  steps: AgentStep[] | undefined;
  problem: Problem | undefined;
  /** Reads another page. Undefined where there is none. */
  readMore: (() => void) | undefined;
}

/** What the attempt said and called, a page at a time. While it runs, its last page is read again and again. */
export function useSteps(task: Task, attempt: TaskAttempt): ReadSteps {
  const subject = subjectOf(task, attempt);
  const [wanted, setWanted] = useState({ subject, pages: 1 });
  const [tick, setTick] = useState(0);
  const pages = wanted.subject === subject ? wanted.pages : 1;
  const isLive = can.browse && attempt.state === "in-progress";
  useEffect(() => {
    const timer = isLive ? setInterval(() => setTick((count) => count + 1), LIVE_TASKS_MS) : undefined;
    return () => clearInterval(timer);
  }, [isLive]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a call that was open in a full page may end with the attempt.
  const fullPages = useMemo((): { parts: AgentStep[]; cursor: number }[] => [], [subject, attempt.state]);
  const { value, problem } = useAnswer(subject, `${pages} ${tick} ${attempt.state}`, async () => {
    while (fullPages.length < pages) {
      const page = await queries.steps({ ...addressOf(task, attempt), cursor: fullPages.at(-1)?.cursor ?? 0 });
      if (!page.more) return { steps: joinSteps([...fullPages, page].flatMap(({ parts }) => parts)), more: false };
      fullPages.push(page);
    }
    return { steps: joinSteps(fullPages.flatMap(({ parts }) => parts)), more: true };
  });
  const readMore = value?.more ? () => setWanted({ subject, pages: pages + 1 }) : undefined;
  return { steps: value?.steps, problem, readMore };
}
