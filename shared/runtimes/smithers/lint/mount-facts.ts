import type { FoldDefinition } from "../../../fold/define-fold.ts";
import type { EventSource } from "../../../fold/sources.ts";
import { jobOf } from "../../../fold/user-code-monitor.ts";
import { stateNodes } from "../../../machine/xstate/implementations.ts";
import type { Render } from "../../../replay/render.ts";
import type { Replay } from "../../../replay/replay.ts";
import { physicalName } from "../../../runs/row.ts";
import { deepCopy } from "../../../values/copy.ts";
import type { Schemas } from "../schemas.ts";
import type { SmithersWorkflow } from "../workflow.ts";
import type { MountFacts } from "./mount-lint.ts";

/** Gives a state's `meta.smithersTaskId` under some context. Undefined where it has none, or that fails. */
function taskIdReader(
  { file }: SmithersWorkflow,
  fold: FoldDefinition,
): (state: string, context: unknown) => string | undefined {
  const taskIds = new Map(stateNodes(fold.machine.root).map((node) => [node.id, node.meta?.smithersTaskId]));
  const job = jobOf(file.path, fold.id, "task ids");
  return (state, context) => {
    const taskId = taskIds.get(state);
    if (taskId === undefined || file.monitor.hangsOf(job).length > 0) return undefined;
    if (typeof taskId !== "function") return String(taskId);
    try {
      return file.monitor.run(job, { folding: false }, () => String(taskId(deepCopy(context))));
    } catch {
      // Smithers never calls this function, so one that throws breaks nothing.
      return undefined;
    }
  };
}

/** The ids that a render mounted, if it shows them all. */
function taskIdsOf(render: Render | undefined, machineId: string): string[] | null {
  if (!render || render.error !== undefined || render.opaque || !render.machines.includes(machineId)) return null;
  return render.tasks.map(({ id }) => id);
}

function sourceFacts(source: EventSource, schemas: Schemas): MountFacts["sources"][number] {
  if (source.kind === "eventReceived") return { kind: source.kind, table: null, target: source.signalName ?? "*" };
  const name = typeof source.output === "string" ? source.output : schemas.tableOf(source.output);
  const table = name !== undefined && schemas.schemaOf(name) ? physicalName(name) : null;
  return { kind: source.kind, table, target: name ?? "a schema", ...source.filter };
}

/** What the workflow's renders show about one machine: those of the given runs, and of each state that they miss. */
export function mountFactsOf(workflow: SmithersWorkflow, fold: FoldDefinition, replays: Replay[]): MountFacts {
  const { probes, partial } = workflow.discover();
  const taskIdOf = taskIdReader(workflow, fold);
  const renders = probes.map(({ render }) => render);
  const visits: MountFacts["visits"] = [];

  for (const replay of replays.filter(({ long }) => !long)) {
    const timeline = replay.timelines.get(fold.id);
    timeline?.scan(0, replay.rows.length, (position, { configuration, context }) => {
      const render = replay.renderAt(position);
      if (render) renders.push(render);
      const when = { run: replay.scope.runId, seq: replay.seqAt(position), rendered: taskIdsOf(render, fold.id) };
      const entered = new Set(timeline.outcomeAt(position).steps.flatMap((step) => step.entered));
      for (const state of configuration.active.filter((id) => entered.has(id))) {
        const taskId = taskIdOf(state, context);
        if (taskId !== undefined) visits.push({ state, taskId, ...when });
      }
    });
  }

  const visited = new Set(visits.map(({ state }) => state));
  for (const { machine, state, snapshot, render, readsRows } of probes) {
    if (machine !== fold.id || visited.has(state) || readsRows) continue;
    const rendered = taskIdsOf(render, fold.id);
    const taskId = rendered?.length ? taskIdOf(state, snapshot.context) : undefined;
    if (taskId !== undefined) visits.push({ state, taskId, run: null, seq: null, rendered });
  }

  const distinctTasks = new Map(renders.flatMap(({ tasks }) => tasks).map((task) => [JSON.stringify(task), task]));
  const lacksRows = replays.length === 0 && probes.some(({ readsRows }) => readsRows);
  return {
    sources: (fold.events ?? []).map((source) => sourceFacts(source, workflow.tables)),
    tables: Object.keys(workflow.tables.outputs),
    tasks: [...distinctTasks.values()],
    opaque: partial || lacksRows || renders.some(({ opaque }) => opaque),
    visits,
  };
}
