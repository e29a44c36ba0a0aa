import type { ReactNode } from "react";
import type { AnyMachineSnapshot, AnyStateMachine } from "xstate";
import type * as Zod from "zod";
import { FoldbackError } from "../../error.ts";
import { defineFold, type FoldDefinition } from "../../fold/define-fold.ts";
import { declare, type MachineOptions, outsideWorkflowError } from "../../fold/mount.ts";
import { approvalDecided, eventReceived, taskOutput, timedOut } from "../../fold/sources.ts";
import { SEQ, subjectOf, watched, witness } from "../../fold/witness.ts";
import { createComponents, type ReactLibrary } from "./components.ts";
import { type InertListener, inert, withInertRest } from "./inert.ts";
import type { Folder, Pass, Render } from "./render.ts";
import { Schemas, type TableSchema } from "./schemas.ts";
import type { WorkflowCtx } from "./workflow-ctx.ts";

/** The bundle's own copies, which are the project's where it has them. */
export interface Libraries {
  React: ReactLibrary;
  renderToStaticMarkup(element: ReactNode): string;
  z: Pick<typeof Zod, "object" | "boolean" | "string" | "array">;
}

/** What `smithers((ctx) => …)` returns. */
export class SmithersWorkflow {
  constructor(
    readonly build: (ctx: object) => ReactNode,
    readonly schemas: Schemas,
  ) {}
}

/** Stands in for every Smithers package and for `foldback/*`, within one bundle. */
export class SmithersStandIn {
  readonly exports: Record<string, unknown>;
  /** Those that the import built. */
  readonly workflows: SmithersWorkflow[] = [];
  /** The machines that the file gave sources to as it was imported. */
  readonly folds: FoldDefinition[] = [];
  private pass: Pass | undefined;
  private readonly Context;
  private readonly Opaque;

  constructor(
    private readonly libraries: Libraries,
    listener: InertListener,
  ) {
    const { React, z } = libraries;
    const { components, Opaque } = createComponents(React, () => this.current());
    this.Opaque = Opaque;
    this.Context = React.createContext<object | null>(null);
    // Smithers' renderer is no server, so it asks for no server's snapshot.
    const { useSyncExternalStore } = React;
    const useStore: typeof useSyncExternalStore = (subscribe, read) => useSyncExternalStore(subscribe, read, read);
    Object.assign(React, { useSyncExternalStore: useStore });
    const useCtx = (): object => this.current().ctx.facade;

    const createSmithers = (given: Record<string, TableSchema>): object => {
      const schemas = new Schemas(given);
      const smithers = (build: SmithersWorkflow["build"]): SmithersWorkflow => {
        const workflow = new SmithersWorkflow(build, schemas);
        if (!this.pass) this.workflows.push(workflow);
        return workflow;
      };
      const api = { ...components, smithers, useCtx, outputs: schemas.outputs, tables: schemas.handles };
      return withInertRest("smithers", api, listener);
    };
    const noteFold = (machine: AnyStateMachine, options: MachineOptions): FoldDefinition => {
      this.folds.push(defineFold(machine, options));
      return this.folds[this.folds.length - 1];
    };
    const computeMachineState = (_: unknown, machine: AnyStateMachine, options: MachineOptions): unknown => {
      if (this.pass) return this.useMachine(machine, options);
      noteFold(machine, { ...options, input: undefined });
      return inert("computeMachineState()", listener);
    };
    const notes = z.string().nullable();

    this.exports = {
      ...components,
      ...{ taskOutput, approvalDecided, eventReceived, timedOut, computeMachineState, createSmithers },
      openSmithersBackend: async (schemas: Record<string, TableSchema>) => createSmithers(schemas),
      createSmithersPostgres: async (schemas: Record<string, TableSchema>) => createSmithers(schemas),
      useSmithersMachine: (machine: AnyStateMachine, options: MachineOptions) => this.useMachine(machine, options),
      defineFold: noteFold,
      lintMachine: () => {},
      usePatched: (patch: string) => this.current().ctx.setting.patches[patch.trim()] === true,
      SmithersContext: this.Context,
      approvalDecisionSchema: z.object({
        approved: z.boolean(),
        note: notes.optional(),
        decidedBy: notes,
        decidedAt: notes,
      }),
      approvalSelectionSchema: z.object({ selected: z.string(), notes }),
      approvalRankingSchema: z.object({ ranked: z.array(z.string()), notes }),
    };
  }

  /** An unknown component, as one that may mount anything. A prompt mounts nothing. */
  asComponent(name: string, props: object): { element: unknown } | undefined {
    if (!this.pass) return undefined;
    return { element: /\.mdx\b/.test(name) ? null : this.libraries.React.createElement(this.Opaque, props) };
  }

  /** Never throws: what the workflow throws is the render's `error`. */
  render(workflow: SmithersWorkflow, ctx: WorkflowCtx, fold: Folder): Render {
    const snapshots = new Map<string, AnyMachineSnapshot>();
    const { render, loops } = this.renderOnce(workflow, ctx, (declaration) => {
      const snapshot = fold(declaration, ctx);
      snapshots.set(declaration.id, snapshot);
      return snapshot;
    });
    // Starting a round writes no row, so a run that is parked early in one has only the rows of the round before.
    const atEnd = ctx.window.upTo >= ctx.window.scope.log.top;
    const next = atEnd && render.readsIterations && loops.length === 1 ? ctx.nextRound(loops[0]) : undefined;
    if (!next || render.error !== undefined) return render;
    const { render: later } = this.renderOnce(workflow, next, (each) => snapshots.get(each.id) ?? fold(each, next));
    return later.error === undefined ? { ...render, tasks: later.tasks } : render;
  }

  private renderOnce(workflow: SmithersWorkflow, ctx: WorkflowCtx, fold: Folder): Pass {
    const { React, renderToStaticMarkup } = this.libraries;
    const { runId, upTo } = ctx.window;
    const render: Render = {
      name: undefined,
      tasks: [],
      machines: [],
      opaque: false,
      readsIterations: false,
      error: undefined,
    };
    const pass = { render, ctx, fold, loops: [] };
    const subject = subjectOf(runId);
    this.pass = pass;
    try {
      // Each further try would cost seconds, so the later rows are given up too.
      if (witness.hangs.some((hang) => hang.subject === subject && hang.seq <= upTo)) {
        throw new FoldbackError("WORKFLOW_NEVER_ENDS", "A render of the workflow did not return, and was stopped.");
      }
      watched(subject, false, () => {
        witness.beacon[SEQ] = upTo;
        renderToStaticMarkup(React.createElement(this.Context, { value: ctx.facade }, workflow.build(ctx.facade)));
      });
    } catch (error) {
      render.error ??= error;
    } finally {
      this.pass = undefined;
    }
    render.readsIterations = ctx.readsIterations;
    return pass;
  }

  private current(): Pass {
    if (!this.pass) throw outsideWorkflowError();
    return this.pass;
  }

  private useMachine(machine: AnyStateMachine, options: MachineOptions): AnyMachineSnapshot {
    const { ctx, render, fold } = this.current();
    try {
      const declaration = declare(ctx, machine, options, []);
      render.machines.push(declaration.id);
      // A snapshot changes with the rows, so whatever is declared after a look at one may too.
      return new Proxy(fold(declaration, ctx), {
        get: (snapshot, key) => {
          ctx.snapshotReads++;
          return Reflect.get(snapshot, key);
        },
      });
    } catch (error) {
      // A Suspense boundary would swallow it.
      render.error ??= error;
      throw error;
    }
  }
}
