import type { AnyMachineSnapshot } from "xstate";
import { mapRow } from "../../../analysis/rehearse.ts";
import type { FoldDefinition } from "../../../fold/define-fold.ts";
import { jobOf } from "../../../fold/user-code-monitor.ts";
import type { MachineEvent } from "../../../machine/event.ts";
import { actorStandIn, inertScope } from "../../../machine/xstate/inert-scope.ts";
import type { MountedTask } from "../../../replay/render.ts";
import type { NewRow } from "../../../runs/row.ts";
import { RowLog } from "../../../runs/row-log.ts";
import { RowWindow } from "../../../runs/row-window.ts";
import { deepCopy } from "../../../values/copy.ts";
import { isPlain } from "../../../values/entries.ts";
import { variantsOf } from "../../../values/sample.ts";
import type { Probe } from "../discovery.ts";
import type { SmithersWorkflow } from "../workflow.ts";

const DEEPEST_CHANGE = 4;

/** The value as it might be on a later visit: each number, text and list in it is another. */
function later(value: unknown, depth = 0): unknown {
  if (typeof value === "number") return value + 1;
  if (typeof value === "string") return `${value}x`;
  if (typeof value === "boolean") return !value;
  if (value === null || value === undefined) return "x";
  if (depth > DEEPEST_CHANGE) return value;
  if (Array.isArray(value)) return [...value, later(value.at(-1), depth + 1)];
  if (value instanceof Set) return new Set([...value, "x"]);
  if (value instanceof Map) return new Map([...value, ["x", "x"]]);
  if (!isPlain(value)) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, later(child, depth + 1)]);
  return Object.fromEntries(entries.length > 0 ? entries : [["x", "x"]]);
}

/** Tries a machine's opaque functions on samples, to learn what a task means to it. */
export class TaskTrials {
  private readonly job: number;

  constructor(
    private readonly workflow: SmithersWorkflow,
    private readonly fold: FoldDefinition,
  ) {
    this.job = jobOf(workflow.file.path, fold.id, "aside");
  }

  /** The events that the task's row, or a listener's signal, was seen to give. */
  eventsOf(task: MountedTask): MachineEvent[] {
    const { id, machine, input, events: sources = [] } = this.fold;
    const { tables, file } = this.workflow;
    const window = new RowWindow({ runId: file.path, input, log: new RowLog(), tableOf: tables.tableOf });
    const mapper = { window, declaration: { id, machine, input, sources }, monitor: file.monitor };
    return this.rowsOf(task).flatMap((row) => mapRow(mapper, { ...row, seq: 0, at: null }).events);
  }

  /** Undefined where the step fails. */
  step({ snapshot }: Probe, event: MachineEvent): AnyMachineSnapshot | undefined {
    const { monitor } = this.workflow.file;
    const { machine, id } = this.fold;
    if (monitor.hangsOf(this.job).length > 0) return undefined;
    const from = machine.resolveState({ value: snapshot.value, context: deepCopy(snapshot.context) });
    const scope = inertScope(actorStandIn(id), () => {});
    try {
      return monitor.run(this.job, { folding: false }, () => machine.transition(from, event, scope));
    } catch {
      return undefined;
    }
  }

  /** Whether another context mounts the same ids. Where a render reads rows, an id with a digit may be counting them. */
  areConstant(probe: Probe, tasks: MountedTask[]): boolean {
    if (probe.readsRows && tasks.some(({ id }) => /\d/.test(id))) return false;
    const { value, context } = probe.snapshot;
    const { render } = probe.renderAs(this.fold.machine.resolveState({ value, context: later(context) }));
    const ids = new Set(render.tasks.map(({ id }) => id));
    return render.error === undefined && ids.size === probe.render.tasks.length && tasks.every(({ id }) => ids.has(id));
  }

  private rowsOf({ id: nodeId, table, event, handling }: MountedTask): NewRow[] {
    const ofTable = table === null ? undefined : this.workflow.tables.schemaOf(table);
    if (event === null) {
      return table === null
        ? []
        : variantsOf(ofTable).map((payload) => ({ kind: "output", table, nodeId, iteration: 0, payload }));
    }
    const source = this.fold.events?.find((each) => each.kind === "eventReceived" && each.signalName === event);
    const schema = (source?.kind === "eventReceived" && source.schema) || ofTable;
    const { correlationId } = handling;
    return variantsOf(schema).map((payload) => ({ kind: "signal", signalName: event, correlationId, payload }));
  }
}
