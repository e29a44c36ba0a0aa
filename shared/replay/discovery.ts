import type { AnyMachineSnapshot, AnyStateMachine, StateValue } from "xstate";
import { chartOf } from "../chart/chart-of.ts";
import { FoldbackError } from "../error.ts";
import type { Declaration } from "../fold/cached-fold.ts";
import { defineFold } from "../fold/define-fold.ts";
import { Fold } from "../fold/fold.ts";
import type { Definition } from "../library/definitions.ts";
import { Decoder } from "../rows/decode.ts";
import { RowLog } from "../rows/row-log.ts";
import { RowWindow } from "../rows/row-window.ts";
import type { RunRecord } from "../rows/run.ts";
import { sampleOf } from "../values/sample.ts";
import type { Folder, Render } from "./sandbox/render.ts";
import type { SmithersWorkflow } from "./sandbox/smithers.ts";
import { WorkflowCtx } from "./sandbox/workflow-ctx.ts";
import type { Workflow } from "./workflow.ts";

/** A render over no rows, with one machine put into one state. */
export interface Probe {
  machine: string;
  state: string;
  snapshot: AnyMachineSnapshot;
  render: Render;
  readsRows: boolean;
}

interface Discovery {
  machines: Definition[];
  probes: Probe[];
  /** Some state was not rendered, or could not be. */
  partial: boolean;
}

const MOST_PROBES = 300;
const discoveries = new WeakMap<Workflow, Discovery>();

/** Every machine of a file, with or without runs. Those that a render mounts go by the id given to the hook. */
export function machinesOf(workflow: Workflow): Definition[] {
  return discover(workflow).machines;
}

/** Renders the workflow with a sample input and each machine in each of its states, to see what that mounts. */
export function discover(workflow: Workflow): Discovery {
  const known = discoveries.get(workflow);
  if (known) return known;
  const { smithers, definitions } = workflow;
  if (!smithers) return { machines: definitions, probes: [], partial: false };
  const inputSchema = smithers.schemas.schemaOf("input");
  const parsed = inputSchema?.safeParse(sampleOf(inputSchema).value);
  /** Each machine, with the states that others must be in for it to be mounted. */
  const mounted = new Map<string, { declaration: Declaration; start: AnyMachineSnapshot; under: Forced }>();
  type Forced = Map<string, AnyMachineSnapshot>;

  function render(forced: Forced): Pick<Probe, "render" | "readsRows"> {
    return renderWithoutRows(workflow, parsed?.success ? parsed.data : {}, (declaration, ctx) => {
      const found = mounted.get(declaration.id) ?? { declaration, start: startOf(declaration, ctx), under: forced };
      mounted.set(declaration.id, found);
      return forced.get(declaration.id) ?? found.start;
    });
  }

  const probes: Probe[] = [];
  let partial = render(new Map()).render.error !== undefined;
  for (const [id, { declaration, start, under }] of mounted) {
    for (const { id: state, type, path } of chartOf(declaration.machine).states) {
      if (type !== "atomic" && type !== "final") continue;
      partial ||= probes.length >= MOST_PROBES;
      if (probes.length >= MOST_PROBES) break;
      const snapshot = inState(declaration.machine, path, start.context);
      probes.push({ machine: id, state, snapshot, ...render(new Map([...under, [id, snapshot]])) });
    }
  }
  const rendered = [...mounted.values()].map(({ declaration: { id, machine, input, sources } }) => ({
    fold: defineFold(machine, { id, input, events: sources }),
    findings: [],
  }));
  const others = definitions.filter(({ fold }) =>
    rendered.every((each) => each.fold.machine.config !== fold.machine.config && each.fold.id !== fold.id),
  );
  partial ||= probes.some((probe) => probe.render.error !== undefined);
  const discovery = { machines: [...rendered, ...others], probes, partial };
  discoveries.set(workflow, discovery);
  return discovery;
}

/**
 * A subflow's run records its parent's file, so of the workflows there, only the name that Smithers noted tells which
 * one ran.
 */
export function workflowOfRun(workflow: Workflow, record: RunRecord, name: string | undefined): Workflow {
  const nameOf = (each: Workflow): string | undefined => {
    const input = new Decoder(record, each.smithers?.schemas.tables).input();
    return renderWithoutRows(each, input, startOf).render.name;
  };
  const { id, origin } = record.run;
  const isChild = origin === "subflow" && id.includes(":child:");
  const subflows = workflow.subflows();
  if (!workflow.smithers || name === undefined || (subflows.length === 0 && !isChild)) return workflow;
  const found = [workflow, ...subflows].find((each) => nameOf(each) === name);
  // A run whose first render failed has the name "workflow".
  if (found || !isChild || name === "workflow") return found ?? workflow;
  throw new FoldbackError(
    "WORKFLOW_MISSING",
    `Importing ${workflow.file} builds no workflow named "${name}". Build this subflow outside the render, under that name.`,
  );
}

function renderWithoutRows(workflow: Workflow, input: unknown, fold: Folder): Pick<Probe, "render" | "readsRows"> {
  const smithers = workflow.smithers as SmithersWorkflow;
  const { schemas } = smithers;
  // Code that never ends is remembered by its run, so each file has a sample run of its own.
  const scope = { runId: `sample of ${workflow.file}`, input, log: new RowLog(), tableOf: schemas.tableOf };
  const setting = { isLonePayload: (table: string) => schemas.isLonePayload(table), patches: {} };
  const ctx = new WorkflowCtx(new RowWindow(scope), setting);
  return { render: workflow.evaluated.standIn.render(smithers, ctx, fold), readsRows: ctx.rowReads > 0 };
}

function inState(machine: AnyStateMachine, path: string[], context: object): AnyMachineSnapshot {
  const value = path.length === 0 ? {} : path.reduceRight<StateValue>((inner, key) => ({ [key]: inner }), {});
  return machine.resolveState({ value, context });
}

function startOf({ id, machine, input }: Declaration, { window: { runId } }: WorkflowCtx): AnyMachineSnapshot {
  const cursor = new Fold(machine, { runId, machineId: id, input, actor: true }).at(0);
  const value = cursor?.configuration.status === "active" ? cursor.configuration.value : {};
  return machine.resolveState({ value, context: cursor?.context ?? {} });
}
