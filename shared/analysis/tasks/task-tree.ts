import { outerLoopsOf } from "../../runs/node-id.ts";
import { type Task, type TaskGroup, taskName } from "../../runs/task.ts";
import { remembered } from "../../values/groups.ts";

/** A task or a group of them, in a tree whose shape is the same at every row. */
export interface TaskOutline {
  /** Unique in the tree, and the same as the run goes on. */
  key: string;
  name: string;
  /** Null for a group. */
  task: Task | null;
  /** Null for a task, and for a loop's round. */
  group: TaskGroup | null;
  /** The run that is shown here: the tree's own, or a subflow. */
  run: string;
  /** The outermost task whose subflow this is part of. */
  within: Task | null;
  children: TaskOutline[];
}

interface TaskBranch {
  key: string;
  group: TaskGroup | null;
  round: number | null;
  members: Map<string, TaskBranch | Task>;
}

/** The round that the task is in, for each loop around it, outermost first. */
export function roundsOf({ id, iteration, groups }: Task): number[] {
  const loops = groups.filter(({ kind }) => kind === "loop");
  const outer = outerLoopsOf(id);
  return loops.map((_, depth) => (depth === loops.length - 1 ? iteration : (outer[depth]?.[1] ?? 0)));
}

function branchesOf(tasks: Task[], key: string): TaskBranch {
  const root: TaskBranch = { key, group: null, round: null, members: new Map() };
  function enter(parent: TaskBranch, name: string, group: TaskGroup | null, round: number | null): TaskBranch {
    const make = (): TaskBranch => ({ key: `${parent.key}/${name}`, group, round, members: new Map() });
    return remembered(parent.members, name, make) as TaskBranch;
  }
  for (const task of tasks) {
    const rounds = roundsOf(task);
    let branch = root;
    for (const group of task.groups) {
      branch = enter(branch, group.key, group, null);
      const round = group.kind === "loop" ? rounds.shift() : undefined;
      if (round !== undefined) branch = enter(branch, `round ${round}`, null, round);
    }
    branch.members.set(`task ${taskName(task)}`, task);
  }
  return root;
}

export function isInherited({ task, run }: TaskOutline): boolean {
  return task !== null && task.run !== run;
}

function outlineOf(task: Task, parentKey: string, run: string, within: Task | null): TaskOutline {
  const key = `${parentKey}/task ${taskName(task)}`;
  const { subflow } = task;
  const children = subflow ? outlinesOf(branchesOf(subflow.tasks, key), subflow.run, within ?? task) : [];
  return { key, name: task.id, task, group: null, run, within, children };
}

function outlinesOf({ key, members }: TaskBranch, run: string, within: Task | null): TaskOutline[] {
  return [...members.values()].map((member) => {
    if (!("members" in member)) return outlineOf(member, key, run, within);
    const { group, round } = member;
    const children = outlinesOf(member, run, within);
    const saysNothing = children.length === 1 && (group?.kind === "parallel" || group?.kind === "sequence");
    if (saysNothing) return children[0];
    const name = group ? (group.name ?? group.kind) : `round ${Number(round) + 1}`;
    return { key: member.key, name, task: null, group, run, within, children };
  });
}

/** The tasks of `run` in their loops, rounds, groups and subflows. */
export function taskTree(run: string, tasks: Task[]): TaskOutline[] {
  return outlinesOf(branchesOf(tasks, ""), run, null);
}

/** The tasks, each followed by those of its subflow. */
export function withSubflows(tasks: Task[]): Task[] {
  return tasks.flatMap((task) => (task.subflow ? [task, ...withSubflows(task.subflow.tasks)] : task));
}

export interface TreeLine<Node = TaskOutline> {
  node: Node;
  depth: number;
}

/** The tree from top to bottom, without what lies in a closed node. */
export function linesOf(nodes: TaskOutline[], isClosed: (node: TaskOutline) => boolean = () => false): TreeLine[] {
  const lines: TreeLine[] = [];
  function visit(node: TaskOutline, depth: number): void {
    lines.push({ node, depth });
    if (isClosed(node)) return;
    for (const child of node.children) visit(child, depth + 1);
  }
  for (const node of nodes) visit(node, 0);
  return lines;
}
