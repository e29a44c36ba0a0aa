import type * as ReactModule from "react";
import type { ReactNode } from "react";
import type { MountedTask, TaskHandling } from "../../replay/render.ts";
import { physicalName } from "../../runs/row.ts";
import { approvalPrompt } from "../../runs/transcript.ts";
import { inertName } from "../../values/inert-mark.ts";
import type { MountedLoop, RenderPass } from "./render-pass.ts";

/** The props that the stand-ins look at. */
interface ComponentProps {
  id?: string;
  name?: string;
  children?: ReactNode;
  skipIf?: unknown;
  agent?: unknown;
  prompt?: unknown;
  request?: { title?: unknown; summary?: unknown };
  output?: unknown;
  schema?: { parse(row: object): unknown };
  until?: unknown;
  maxIterations?: number;
  event?: string;
  tagged?: boolean;
  timeoutMs?: number;
  onTimeout?: string;
  correlationId?: string;
  onDeny?: string;
  continueOnFail?: boolean;
  when?: unknown;
  needsApproval?: boolean;
  deps?: Record<string, unknown>;
  needs?: Record<string, string>;
  depsOptional?: boolean;
  if?: unknown;
  then?: ReactNode;
  else?: ReactNode;
  try?: ReactNode;
  catch?: unknown;
  finally?: ReactNode;
  compensation?: ReactNode;
  steps?: { action: ReactNode; compensation: ReactNode }[];
}

const DEFAULT_ROUNDS = 5;

type Component = (props: ComponentProps) => ReactNode;

/** What the components around a task mean for it. */
interface Enclosure {
  loops: MountedLoop[];
  groups: MountedTask["groups"];
  maybe: boolean;
  recovery: TaskHandling["recovery"];
}

function handlingOf(props: ComponentProps, { loops, recovery }: Enclosure): TaskHandling {
  const loop = loops.at(-1);
  const { onDeny = "fail", onTimeout = "fail" } = props;
  return {
    isSkipped: Boolean(props.skipIf),
    mayFail: Boolean(props.continueOnFail) || onTimeout !== "fail",
    recovery,
    guardsWork: Boolean(props.needsApproval),
    onDeny,
    onTimeout,
    correlationId: props.correlationId?.trim?.() || null,
    loop: loop ? { ends: loop.ends, rounds: loop.rounds } : null,
  };
}

/** Smithers' components, as ones that run nothing and note what is mounted. `Opaque` stands for all the others. */
export function createComponents(
  { createContext, createElement, Fragment, isValidElement, useContext }: typeof ReactModule,
  pass: () => RenderPass,
): { known: Record<string, unknown>; Opaque: Component } {
  const Around = createContext<Enclosure>({ loops: [], groups: [], maybe: false, recovery: null });
  const all = (...children: ReactNode[]): ReactNode => createElement(Fragment, null, ...children);
  const skippable =
    (component: Component): Component =>
    (props) =>
      props.skipIf ? null : component(props);

  /** The rows that a task's `deps` name. One that isn't there yet is undefined. */
  function depsOf({ deps, needs }: ComponentProps): [name: string, row: object | undefined][] {
    const { ctx } = pass();
    return Object.entries(deps ?? {}).map(([name, output]) => [
      name,
      ctx.outputMaybe(output, { nodeId: needs?.[name] ?? name }),
    ]);
  }

  function contentOf(props: ComponentProps): unknown {
    const { children } = props;
    if (typeof children !== "function" || inertName(children)) return children;
    return (children as (deps: object) => unknown)(Object.fromEntries(depsOf(props).filter(([, row]) => row)));
  }

  function useMount(kind: MountedTask["kind"], props: ComponentProps): null {
    const { ctx, render, prompts } = pass();
    const table = ctx.window.tableOf(props.output);
    const around = useContext(Around);
    const { loops, groups, maybe } = around;
    const task = {
      id: String(props.id),
      kind,
      table: table === undefined ? null : physicalName(table),
      event: kind === "wait" ? String(props.event) : null,
      tagged: props.tagged === true,
      timesOut: kind === "wait" && props.timeoutMs !== undefined,
      loops: loops.map(({ id }) => id),
      maybe,
      groups,
      handling: handlingOf(props, around),
    };
    render.tasks.push(task);
    if (kind === "human") prompts?.set(task, () => props.prompt);
    else if (kind === "approval" && props.request) prompts?.set(task, () => approvalPrompt(props.request));
    else if (props.agent) prompts?.set(task, () => contentOf(props));
    if (!props.skipIf) loops.at(-1)?.tasks.push(task);
    return null;
  }

  const Leaf = ({ kind, ...props }: ComponentProps & { kind: MountedTask["kind"] }): null => useMount(kind, props);
  const mount = (kind: MountedTask["kind"], props: ComponentProps): ReactNode =>
    createElement(Leaf, { ...props, kind });
  const leaf = (kind: MountedTask["kind"]): Component => skippable((props) => mount(kind, props));
  const group = skippable(({ children }) => children);
  const ordered = (isParallel: boolean): Component =>
    skippable(({ children }) => {
      const around = useContext(Around);
      return createElement(Around, { value: { ...around, groups: [...around.groups, { isParallel }] } }, children);
    });
  const nothing: Component = () => null;

  /** Unlike the others, a skipped task is still mounted. One whose `deps` have no rows yet is not. */
  const Task: Component = (props) => {
    const waiting = depsOf(props).some(([, row]) => !row);
    return waiting && !props.depsOptional ? null : mount(props.needsApproval ? "approval" : "task", props);
  };

  const Loop = skippable(({ id, until, maxIterations = DEFAULT_ROUNDS, children }) => {
    const around = useContext(Around);
    const { loops } = pass();
    const key = id ?? `loop ${loops.length}`;
    const loop = { id: id ?? "loop", key, outer: around.loops, ends: Boolean(until), rounds: maxIterations, tasks: [] };
    loops.push(loop);
    return createElement(Around, { value: { ...around, loops: [...around.loops, loop] } }, children);
  });

  const Opaque = skippable(({ children }) => {
    const around = useContext(Around);
    pass().render.opaque = true;
    const elements = [children].flat(Number.POSITIVE_INFINITY as 1).filter((child) => isValidElement(child));
    return createElement(Around, { value: { ...around, maybe: true } }, ...elements);
  });

  const Signal = skippable((props) => {
    const wait = mount("wait", { ...props, event: props.id, output: props.schema });
    if (typeof props.children !== "function") return wait;
    const { ctx } = pass();
    const row = ctx.outputMaybe(props.schema, { nodeId: String(props.id) });
    return all(wait, row && (props.children as (row: unknown) => ReactNode)(props.schema?.parse(row)));
  });

  function Recovering({ recovery, children }: Pick<Enclosure, "recovery"> & ComponentProps): ReactNode {
    return createElement(Around, { value: { ...useContext(Around), recovery } }, children);
  }
  const caught = (tasks: ReactNode): ReactNode => createElement(Recovering, { recovery: "caught" }, tasks);
  const fallback = (tasks: ReactNode): ReactNode => createElement(Recovering, { recovery: "fallback" }, tasks);
  const SagaStep: Component = ({ children, compensation }) => all(children, fallback(compensation));

  const Saga = skippable(({ steps, children }) =>
    steps?.length ? all(...steps.flatMap(({ action, compensation }) => [action, fallback(compensation)])) : children,
  );

  const ContinueAsNew: Component = () => {
    pass().render.continues = true;
    return null;
  };

  const known = {
    Task,
    Loop,
    Ralph: Loop,
    Signal,
    Saga: Object.assign(Saga, { Step: SagaStep }),
    SagaStep,
    Workflow({ name, children }: ComponentProps) {
      pass().render.name ??= name;
      return children;
    },
    Branch: skippable((props) => (props.if ? props.then : props.else)),
    ApprovalGate: skippable((props) => mount(props.when ? "approval" : "task", props)),
    TryCatchFinally: skippable((props) => {
      // A `catch` function's tasks are mounted only after a failure, which rows don't show.
      if (typeof props.catch === "function") pass().render.opaque = true;
      const handler = typeof props.catch === "function" ? null : fallback(props.catch as ReactNode);
      return all(props.catch ? caught(props.try) : props.try, handler, props.finally);
    }),
    Approval: leaf("approval"),
    WaitForEvent: leaf("wait"),
    Timer: leaf("timer"),
    HumanTask: leaf("human"),
    Subflow: leaf("subflow"),
    Sandbox: leaf("subflow"),
    Sequence: ordered(false),
    Parallel: ordered(true),
    MergeQueue: ordered(true),
    ...Object.fromEntries(["Worktree", "Aspects", "Memory"].map((name) => [name, group])),
    ...Object.fromEntries(["UI", "TUI"].map((name) => [name, nothing])),
    ContinueAsNew,
    continueAsNew: () => createElement(ContinueAsNew),
  };
  return { known, Opaque };
}
