import { outerLoopsOf } from "../../runs/node-id.ts";
import { sumTokens, type Task, type TaskGroup, type Tokens, taskName } from "../../runs/task.ts";
import { remembered } from "../../values/groups.ts";
import { mergePeriods, type Period, timeCovered } from "../../values/periods.ts";
import { plural } from "../../values/preview.ts";
import { barsOf, tokensOf } from "./bars.ts";

/** A task or a group of them, with what it cost. A branch's inherited tasks add nothing to the groups above them. */
export interface TaskNode {
  /** Unique in the tree, and the same as the run goes on. */
  key: string;
  name: string;
  /** What kind of group it is, such as "loop, 2 of 3 rounds". */
  note: string;
  /** Null for a group. */
  task: Task | null;
  /** The run that is shown here: the tree's own, or a subflow. */
  run: string;
  children: TaskNode[];
  periods: Period[];
  ms: number;
  tokens: Tokens;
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

function noteOf({ kind, name, mostRounds }: TaskGroup, children: TaskNode[]): string {
  if (kind !== "loop") return name === null ? "" : kind;
  const begun = children.filter(hasBegun).length;
  const rounds = mostRounds === null ? plural(begun, "round") : `${begun} of ${plural(mostRounds, "round")}`;
  return name === null ? rounds : `loop, ${rounds}`;
}

function hasBegun({ task, children }: TaskNode): boolean {
  return task ? task.state !== "pending" && task.state !== "skipped" : children.some(hasBegun);
}

export function isInherited({ task, run }: TaskNode): boolean {
  return task !== null && task.run !== run;
}

function taskNode(task: Task, parentKey: string, run: string): TaskNode {
  const key = `${parentKey}/task ${taskName(task)}`;
  const children = task.subflow ? nodesOf(branchesOf(task.subflow.tasks, key), task.subflow.run) : [];
  const periods = mergePeriods([...barsOf(task), ...children.flatMap((child) => child.periods)]);
  const ms = timeCovered(periods);
  return { key, name: task.id, note: "", task, run, children, periods, ms, tokens: tokensOf(task) };
}

function nodesOf({ key, members }: TaskBranch, run: string): TaskNode[] {
  return [...members.values()].map((member) => {
    if (!("members" in member)) return taskNode(member, key, run);
    const { group, round } = member;
    const children = nodesOf(member, run);
    const saysNothing = children.length === 1 && (group?.kind === "parallel" || group?.kind === "sequence");
    if (saysNothing) return children[0];
    const name = group ? (group.name ?? group.kind) : `round ${Number(round) + 1}`;
    const note = group ? noteOf(group, children) : "";
    return { key: member.key, name, note, task: null, run, children, ...totalOf(children) };
  });
}

function totalOf(nodes: TaskNode[]): Pick<TaskNode, "periods" | "ms" | "tokens"> {
  const own = nodes.filter((node) => !isInherited(node));
  const periods = mergePeriods(own.flatMap((node) => node.periods));
  const tokens = sumTokens(own.map((node) => node.tokens));
  return { periods, ms: timeCovered(periods), tokens };
}

/** The tasks of `run` in their loops, rounds, groups and subflows. */
export function taskTree(run: string, tasks: Task[]): TaskNode[] {
  return nodesOf(branchesOf(tasks, ""), run);
}

/** The tasks, each followed by those of its subflow. */
export function withSubflows(tasks: Task[]): Task[] {
  return tasks.flatMap((task) => (task.subflow ? [task, ...withSubflows(task.subflow.tasks)] : task));
}

export interface TreeLine {
  node: TaskNode;
  depth: number;
}

/** The tree from top to bottom, without what lies in a closed node. */
export function linesOf(nodes: TaskNode[], isClosed: (node: TaskNode) => boolean = () => false): TreeLine[] {
  const lines: TreeLine[] = [];
  function visit(node: TaskNode, depth: number): void {
    lines.push({ node, depth });
    if (isClosed(node)) return;
    for (const child of node.children) visit(child, depth + 1);
  }
  for (const node of nodes) visit(node, 0);
  return lines;
}
