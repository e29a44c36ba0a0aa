import type { AnyMachineSnapshot, AnyStateMachine, StateValue } from "xstate";
import type { Declaration } from "../../fold/cached-fold.ts";
import { defineFold } from "../../fold/define-fold.ts";
import { chartOf } from "../../machine/chart-of.ts";
import type { Definition } from "../../replay/definition.ts";
import type { Render } from "../../replay/render.ts";
import { remembered } from "../../values/groups.ts";
import { sampleOf } from "../../values/sample.ts";
import type { SmithersWorkflow } from "./workflow.ts";

/** A render over no rows. */
export interface SampleRender {
  render: Render;
  /** It looked for rows, so with some it might mount something else. */
  readsRows: boolean;
}

/** A sample render with one machine put into one state. */
export interface Probe extends SampleRender {
  machine: string;
  state: string;
  snapshot: AnyMachineSnapshot;
  /** The same render, with another snapshot of that machine. */
  renderAs(snapshot: AnyMachineSnapshot): SampleRender;
}

export interface Discovery {
  machines: Definition[];
  probes: Probe[];
  /** Some state was not rendered, or could not be. */
  partial: boolean;
  /** What the render with every machine at its start threw. */
  firstError: unknown;
}

/** Snapshots to render with in place of the machines' own, by machine id. */
type ForcedStates = Map<string, AnyMachineSnapshot>;

interface FoundMachine {
  declaration: Declaration;
  start: AnyMachineSnapshot;
  /** The states that other machines were in when it was first mounted. */
  mountedUnder: ForcedStates;
}

const MOST_PROBES = 300;

function inState(machine: AnyStateMachine, path: string[], context: object): AnyMachineSnapshot {
  const value = path.reduceRight<StateValue>((inner, key) => ({ [key]: inner }), {});
  return machine.resolveState({ value, context });
}

function sampleInput({ tables }: SmithersWorkflow): unknown {
  const schema = tables.schemaOf("input");
  const parsed = schema?.safeParse(sampleOf(schema).value);
  return parsed?.success ? parsed.data : {};
}

/** Renders the workflow with a sample input and each machine in each of its states, to see what that mounts. */
export function discover(workflow: SmithersWorkflow): Discovery {
  const input = sampleInput(workflow);
  const found = new Map<string, FoundMachine>();

  function renderWith(forced: ForcedStates): SampleRender {
    return workflow.renderWithoutRows(input, (declaration) => {
      const { start } = remembered(found, declaration.id, () => {
        return { declaration, start: workflow.startOf(declaration), mountedUnder: forced };
      });
      return forced.get(declaration.id) ?? start;
    });
  }

  const first = renderWith(new Map());
  const probes: Probe[] = [];
  let skippedSome = false;
  // A probe may find another machine, which this loop then reaches too.
  for (const [id, { declaration, start, mountedUnder }] of found) {
    for (const state of chartOf(declaration.machine).states) {
      if (state.type !== "atomic" && state.type !== "final") continue;
      if (probes.length >= MOST_PROBES) {
        skippedSome = true;
        break;
      }
      const snapshot = inState(declaration.machine, state.path, start.context);
      const renderAs = (forced: AnyMachineSnapshot): SampleRender => renderWith(new Map(mountedUnder).set(id, forced));
      probes.push({ machine: id, state: state.id, snapshot, renderAs, ...renderAs(snapshot) });
    }
  }
  const machines = [...found.values()].map(({ declaration }) => {
    const { id, machine, sources } = declaration;
    return { fold: defineFold(machine, { id, input: declaration.input, events: sources }), findings: [] };
  });
  const someFailed = [first, ...probes].some(({ render }) => render.error !== undefined);
  return { machines, probes, partial: skippedSome || someFailed, firstError: first.render.error };
}
