import { useEffect, useMemo } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import type { Cutoff } from "../../shared/analysis/tasks/as-of.ts";
import { totalsOf, totalsText } from "../../shared/analysis/tasks/describe-task.ts";
import type { TaskList } from "../../shared/queries/views/task-list.ts";
import { deepEqual } from "../../shared/values/equal.ts";
import { type Problem, problemOf } from "../../shared/values/error.ts";
import { remembered } from "../../shared/values/groups.ts";
import { textOf } from "../../shared/values/sentence.ts";
import { can } from "./abilities.ts";
import type { RunViewName } from "./address.ts";
import { latest } from "./latest.ts";
import { useRoute } from "./route.ts";
import { type RunSession, type SessionState, useSession } from "./run-session.ts";
import { queries } from "./worker/queries.ts";

interface TasksState {
  list: TaskList | undefined;
  problem: Problem | undefined;
}

/** Time passes and tokens are reported without any change to a run's rows, so a running one is asked this often. */
export const LIVE_TASKS_MS = 1000;
/** A longer run's tasks are read only once they are to be shown. */
const MOST_ROWS_UNASKED = 5000;

/** Keeps one run's tasks up to date, for as long as any pane wants them. */
class TaskFollower {
  readonly store: StoreApi<TasksState> = createStore<TasksState>(() => ({ list: undefined, problem: undefined }));
  private wanters = 0;
  private stop = (): void => {};

  constructor(private readonly session: RunSession) {}

  want(): () => void {
    if (++this.wanters === 1) this.start();
    return () => {
      if (--this.wanters === 0) this.stop();
    };
  }

  private start(): void {
    const { store } = this.session;
    const unsubscribe = store.subscribe((now, before) => now.view !== before.view && this.read());
    function isRunning(): boolean {
      const run = store.getState().view?.run;
      return can.browse && run?.status === "running" && run.standing?.owner?.state !== "gone";
    }
    const timer = setInterval(() => isRunning() && this.read(), LIVE_TASKS_MS);
    this.stop = () => {
      unsubscribe();
      clearInterval(timer);
    };
    this.read();
  }

  private readonly read = latest(async () => {
    if (this.wanters === 0 || !this.session.store.getState().view?.loaded) return;
    try {
      const list = await queries.taskTable({ run: this.session.run });
      const known = this.store.getState().list;
      this.store.setState({ list: deepEqual(list, known) ? known : list, problem: undefined });
    } catch (error) {
      this.store.setState({ problem: problemOf(error) });
    }
  }, 2);
}

const followers = new WeakMap<RunSession, TaskFollower>();

/** Whether the run is of a workflow, and not only of machines. */
export function hasTasks({ view, moment }: SessionState): boolean {
  return Boolean(view?.run.hasFrames || moment?.tasks);
}

/** The run's tasks, once they are read. Without `isNeeded`, those of a long run are not read for this pane's sake. */
export function useTasks(session: RunSession, { isNeeded = false } = {}): TasksState {
  const follower = remembered(followers, session, () => new TaskFollower(session));
  const isCheap = useSession(session, ({ view }) => view !== undefined && view.run.rows <= MOST_ROWS_UNASKED);
  const isWanted = useSession(session, hasTasks) && (isNeeded || isCheap);
  useEffect(() => (isWanted ? follower.want() : undefined), [follower, isWanted]);
  return useStore(follower.store);
}

/** Where the playhead cuts the run's tasks off. Null at the last row. */
export function useCutoff(session: RunSession, list: TaskList | undefined): Cutoff | null {
  const position = useSession(session, ({ moment }) => moment?.position ?? 0);
  const seq = useSession(session, ({ moment }) => moment?.seq ?? -1);
  return useMemo(() => {
    if (!list || position >= list.rowTimes.length) return null;
    return { seq, time: list.rowTimes[position - 1] ?? 0 };
  }, [list, position, seq]);
}

/** A run keeps its chart while its workflow is being edited and won't load. */
const withMachine = new WeakSet<RunSession>();

/** Why the run has no chart, and how to get one. Undefined where it has one, or an error to show in its place. */
export function useWhyNoChart(session: RunSession): string | undefined {
  return useSession(session, ({ view }) => {
    if (!view?.loaded || view.machines.length > 0 || view.error) return undefined;
    return `This workflow has no machine. ${textOf(view.engine.machineHint)} to get a chart.`;
  });
}

/** The view that the address names, or else Tasks for a run that has no chart. */
export function useRunView(session: RunSession): RunViewName {
  const named = useRoute(({ route }) => ("view" in route ? route.view : undefined));
  const namesMachine = useRoute(({ route }) => "machine" in route && route.machine !== undefined);
  const canShowTasks = useSession(session, hasTasks);
  if (useSession(session, ({ view }) => Boolean(view?.machines.length))) withMachine.add(session);
  if (!canShowTasks) return "chart";
  if (named === "chart" || named === "tasks") return named;
  return withMachine.has(session) || namesMachine ? "chart" : "tasks";
}

/** The run's tasks while they are the view on screen. */
export function useShownTasks(session: RunSession, shown: RunViewName): TaskList["tasks"] | undefined {
  const { list } = useTasks(session);
  return shown === "tasks" ? list?.tasks : undefined;
}

/** The whole run's time and tokens in words, once they are known. */
export function useTotalsText(session: RunSession): string | undefined {
  const { list } = useTasks(session);
  return useMemo(() => list && totalsText(totalsOf(list.run, list.tasks)), [list]);
}
