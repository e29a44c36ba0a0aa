import type { MountedTask, Render } from "../../replay/render.ts";
import type { Frame, Run } from "../../runs/run.ts";
import type { OpenTask } from "../../runs/standing.ts";
import type { Disagreement } from "./check-result.ts";
import { tasksNamed } from "./mounted-tasks.ts";

const ROLES: Record<MountedTask["kind"], string> = {
  task: "does work",
  subflow: "runs a subflow",
  approval: "waits for an approval",
  human: "waits for a person's answer",
  timer: "waits for a timer",
  wait: "waits for a signal",
};

/** What a task in each standing can be. An approval that was given lets its task run. */
const KINDS: Partial<Record<OpenTask["kind"], MountedTask["kind"][]>> = {
  running: ["task", "approval", "human", "subflow"],
  quota: ["task", "approval", "subflow"],
  approval: ["approval", "human"],
  question: ["human"],
  timer: ["timer"],
  signal: ["wait"],
};

function sayListening(signal: string | null, correlationId: string | null): string {
  return `waits for the signal ${signal}${correlationId === null ? "" : ` with the correlation id ${correlationId}`}`;
}

function sayToday({ kind, event, handling }: MountedTask): string {
  return kind === "wait" ? sayListening(event, handling.correlationId) : ROLES[kind];
}

function kindsOf(open: OpenTask): MountedTask["kind"][] {
  return open.subflow ? ["subflow"] : (KINDS[open.kind] ?? []);
}

function sayRecorded(open: OpenTask): string {
  const [kind] = kindsOf(open);
  return kind === "wait" && open.kind === "signal" ? sayListening(open.signalName, open.correlationId) : ROLES[kind];
}

function isSameWork(open: OpenTask, task: MountedTask): boolean {
  if (task.handling.isSkipped || !kindsOf(open).includes(task.kind)) return false;
  return task.kind !== "wait" || sayToday(task) === sayRecorded(open);
}

/** What the run is doing or waiting for now. */
export function tasksUnderWay({ standing }: Run): OpenTask[] {
  return (standing?.tasks ?? []).filter((task) => task.isMounted && task.kind in KINDS);
}

/** Compares each of them with the task that has its id in today's render of the last frame. */
export function compareOpenTasks(open: OpenTask[], frame: Frame, render: Render): Disagreement | undefined {
  for (const task of open) {
    const todays = tasksNamed(render, task.nodeId).filter(({ maybe }) => !maybe);
    if (todays.length === 0 || todays.some((each) => isSameWork(task, each))) continue;
    const today = todays[0].handling.isSkipped ? "is skipped" : sayToday(todays[0]);
    const message = `In the run ${task.nodeId} ${sayRecorded(task)}, and in today's code it ${today}.`;
    return { seq: frame.horizon as number, message };
  }
  return undefined;
}
