import type { Context, ReactNode } from "react";
import type { AnyMachineSnapshot, AnyStateMachine } from "xstate";
import { declare, type MachineOptions, outsideWorkflowError } from "../../fold/mount.ts";
import { MutationGuard } from "../../fold/mutation-guard.ts";
import { jobOf } from "../../fold/user-code-monitor.ts";
import type { MachineFolder, Render } from "../../replay/render.ts";
import { withInertRest } from "../../sandbox/inert.ts";
import type { BundledLibraries, StandIn, StandInMaker, StandInTools } from "../../sandbox/stand-in.ts";
import { copyAround } from "../../values/copy.ts";
import { FoldbackError } from "../../values/error.ts";
import { noteComputedFold } from "../durable/stand-in.ts";
import { createComponents } from "./components.ts";
import { MisplacedHookError } from "./misplaced-hook.ts";
import { promptText, unknownText } from "./prompt.ts";
import type { RenderPass } from "./render-pass.ts";
import { Schemas, type TableSchema } from "./schemas.ts";
import { watchedSnapshot } from "./watched-snapshot.ts";
import type { WorkflowCtx } from "./workflow-ctx.ts";

/** What `smithers((ctx) => …)` returns. */
export class BuiltWorkflow {
  constructor(
    readonly build: (ctx: object) => ReactNode,
    readonly schemas: Schemas,
  ) {}
}

function approvalSchemas(z: BundledLibraries["z"]): Record<string, unknown> {
  const text = z.string().nullable();
  return {
    approvalDecisionSchema: z.object({
      approved: z.boolean(),
      note: text.optional(),
      decidedBy: text,
      decidedAt: text,
    }),
    approvalSelectionSchema: z.object({ selected: z.string(), notes: text }),
    approvalRankingSchema: z.object({ ranked: z.array(z.string()), notes: text }),
  };
}

/** We render as a server does and Smithers doesn't, so its workflows give no snapshot for a server. */
function allowClientStores(React: BundledLibraries["React"]): void {
  const { useSyncExternalStore } = React;
  const useStore: typeof useSyncExternalStore = (subscribe, read) => useSyncExternalStore(subscribe, read, read);
  Object.assign(React, { useSyncExternalStore: useStore });
}

/** Stands in for every Smithers package within one import, and renders the workflows that were built on it. */
export class SmithersStandIn implements StandIn {
  readonly exports: Record<string, unknown>;
  /** Those that the import built. */
  readonly workflows: BuiltWorkflow[] = [];
  private pass: RenderPass | undefined;
  private isMakingPrompts = false;
  private readonly CtxContext: Context<object | null>;
  private readonly components: ReturnType<typeof createComponents>;

  constructor(private readonly tools: StandInTools) {
    const { React, z } = tools.libraries;
    allowClientStores(React);
    this.components = createComponents(React, () => this.currentPass());
    this.CtxContext = React.createContext<object | null>(null);
    const createSmithers = (schemas: Record<string, TableSchema>): object => this.createSmithers(new Schemas(schemas));
    this.exports = {
      ...this.components.known,
      ...approvalSchemas(z),
      createSmithers,
      openSmithersBackend: async (schemas: Record<string, TableSchema>) => createSmithers(schemas),
      createSmithersPostgres: async (schemas: Record<string, TableSchema>) => createSmithers(schemas),
      useSmithersMachine: (machine: AnyStateMachine, options: MachineOptions) => {
        this.passOfHook("useSmithersMachine", machine);
        return this.useMachine(machine, options);
      },
      computeMachineState: (_ctx: unknown, machine: AnyStateMachine, options: MachineOptions) =>
        this.pass ? this.useMachine(machine, options) : noteComputedFold(tools, machine, options),
      usePatched: (patch: string) => this.passOfHook("usePatched").ctx.setting.patches[patch.trim()] === true,
      SmithersContext: this.CtxContext,
    };
  }

  /** An unknown component may mount anything. A prompt mounts nothing. */
  asComponent(name: string, props: object): { element: unknown } | undefined {
    if (!this.pass) return undefined;
    if (this.isMakingPrompts) return { element: unknownText(name) };
    const isPrompt = /\.mdx\b/.test(name);
    return { element: isPrompt ? null : this.tools.libraries.React.createElement(this.components.Opaque, props) };
  }

  private createSmithers(schemas: Schemas): object {
    const smithers = (build: BuiltWorkflow["build"]): BuiltWorkflow => {
      const workflow = new BuiltWorkflow(build, schemas);
      if (!this.pass) this.workflows.push(workflow);
      return workflow;
    };
    const useCtx = (): object => this.passOfHook("useCtx").ctx.facade;
    const api = { ...this.components.known, smithers, useCtx, outputs: schemas.outputs, tables: schemas.handles };
    return withInertRest("smithers", api, this.tools.listener);
  }

  /** Never throws: what the workflow throws is the render's `error`. */
  render(workflow: BuiltWorkflow, ctx: WorkflowCtx, fold: MachineFolder, withPrompts = false): RenderPass {
    const { monitor, libraries } = this.tools;
    const { runId, upTo } = ctx.window;
    const loops: RenderPass["loops"] = [];
    const render: Render = {
      name: undefined,
      tasks: [],
      loops,
      machines: [],
      opaque: false,
      readsIterations: false,
      error: undefined,
    };
    const lent = new MutationGuard([ctx.window.input]);
    const pass: RenderPass = {
      render,
      ctx,
      fold,
      loops,
      lent,
      isBuilt: false,
      prompts: withPrompts ? new Map() : undefined,
    };
    const job = jobOf(runId);
    this.pass = pass;
    try {
      // Each further try would cost seconds, so the later rows are given up too.
      if (monitor.hangsOf(job).some(({ seq }) => seq <= upTo)) {
        throw new FoldbackError("WORKFLOW_NEVER_ENDS", "A render of the workflow did not return, and was stopped.");
      }
      monitor.run(job, { folding: false }, () => {
        monitor.atRow(upTo);
        const tree = workflow.build(ctx.facade);
        pass.isBuilt = true;
        libraries.renderToStaticMarkup(libraries.React.createElement(this.CtxContext, { value: ctx.facade }, tree));
        this.makePrompts(pass);
      });
    } catch (error) {
      render.error ??= error;
    } finally {
      this.pass = undefined;
      pass.lent.restore();
    }
    render.readsIterations = ctx.readsIterations;
    return pass;
  }

  private makePrompts({ prompts, render }: RenderPass): void {
    this.isMakingPrompts = true;
    for (const [task, content] of prompts ?? []) {
      try {
        task.prompt = promptText(content(), this.tools.libraries);
      } catch (error) {
        render.error ??= error;
      }
    }
    this.isMakingPrompts = false;
  }

  private currentPass(): RenderPass {
    if (!this.pass) throw outsideWorkflowError();
    return this.pass;
  }

  private passOfHook(hook: string, machine?: AnyStateMachine): RenderPass {
    const pass = this.currentPass();
    if (!pass.isBuilt) throw new MisplacedHookError(hook, machine);
    return pass;
  }

  private useMachine(machine: AnyStateMachine, options: MachineOptions): AnyMachineSnapshot {
    const { ctx, render, fold, lent } = this.currentPass();
    try {
      const declaration = declare(ctx, machine, options, []);
      // The fold keeps its input as it is now, also once the render's changes are undone.
      declaration.input = copyAround(declaration.input, lent.allChanged());
      render.machines.push(declaration.id);
      return watchedSnapshot(declaration.id, fold(declaration), ctx.setting.reads, lent);
    } catch (error) {
      // A Suspense boundary would swallow it.
      render.error ??= error;
      throw error;
    }
  }
}

export const SMITHERS_STAND_IN: StandInMaker = {
  name: "smithers",
  packages: /^(smithers-orchestrator|smthrs|foldback\/smithers)(\/|$)|^@(smithers-orchestrator|smthrs)\//,
  create: (tools) => new SmithersStandIn(tools),
};
