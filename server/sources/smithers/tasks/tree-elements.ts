import type { TaskGroup } from "../../../../shared/runs/task.ts";
import type { Container } from "../../../../shared/values/entries.ts";
import { addToGroup } from "../../../../shared/values/groups.ts";
import { objectOf, textOf } from "../recorded-json.ts";

/** A task's element in one frame's tree. */
export interface TaskElement {
  props: Container;
  /** The tasks of one group share its object. */
  groups: TaskGroup[];
}

const TASK_TAGS = new Set(["task", "subflow", "sandbox", "timer", "wait-for-event"]);

const GROUP_KINDS = new Map([
  ["ralph", "loop"],
  ["parallel", "parallel"],
  ["merge-queue", "merge queue"],
  ["worktree", "worktree"],
  ["saga", "saga"],
  ["saga-compensations", "compensation"],
  ["try-catch-finally", "try"],
  ["tcf-catch", "catch"],
  ["tcf-finally", "finally"],
]);

function groupOf(kind: string, props: Container, path: string, frame: string): TaskGroup {
  const name = textOf(props.id);
  const limit = Number(props.maxIterations);
  // Smithers knows a loop without an id by its path. Another group at the same path may be a new one in each frame.
  const key = `${kind} ${name ?? (kind === "loop" ? path : `${path}@${frame}`)}`;
  return { key, kind, name, mostRounds: Number.isFinite(limit) ? limit : null };
}

/** The elements of a frame's tasks by their `id`, which tasks in different nested loops may share. `frame` is any unique name for it. */
export function taskElementsOf(tree: unknown, frame: string): Map<string, TaskElement[]> {
  const elements = new Map<string, TaskElement[]>();

  function visit(node: unknown, path: string, groups: TaskGroup[], parentTag: string): void {
    const element = objectOf(node);
    const tag = textOf(element.tag)?.replace("smithers:", "") ?? "";
    const props = objectOf(element.props);
    if (TASK_TAGS.has(tag)) addToGroup(elements, String(props.id), { props, groups });
    // Tasks run in sequence anyway, so one is only worth showing as an arm of a parallel group.
    const kind = tag === "sequence" && parentTag === "parallel" ? tag : GROUP_KINDS.get(tag);
    const inner = kind ? [...groups, groupOf(kind, props, path, frame)] : groups;
    const children = Array.isArray(element.children) ? element.children : [];
    for (const [index, child] of children.entries()) visit(child, `${path}.${index}`, inner, tag);
  }

  visit(tree, "0", [], "");
  return elements;
}
