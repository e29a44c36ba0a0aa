import type { AnyMachineSnapshot } from "xstate";
import type { Declaration } from "../../fold/cached-fold.ts";
import { Fold } from "../../fold/fold.ts";
import type { LintFinding } from "../../lint/finding.ts";
import { refusal } from "../../lint/lint.ts";
import { chartOf } from "../../machine/chart-of.ts";
import type { Definition } from "../../replay/definition.ts";
import type { LoadedFile } from "../../replay/loaded-file.ts";
import { ReadLog } from "../../replay/read-log.ts";
import type { MachineFolder, Render } from "../../replay/render.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RenderRequest, Workflow } from "../../replay/runtime.ts";
import { RowLog } from "../../runs/row-log.ts";
import { RowWindow } from "../../runs/row-window.ts";
import { SmithersDecoder } from "./decoder.ts";
import { type Discovery, discover, type SampleRender } from "./discovery.ts";
import { mountFactsOf } from "./lint/mount-facts.ts";
import { lintMount } from "./lint/mount-lint.ts";
import { lintSpentTasks } from "./lint/spent-tasks.ts";
import type { Iterations } from "./loop-rounds.ts";
import { lintMisplacedHook } from "./misplaced-hook.ts";
import type { SmithersRecord } from "./record.ts";
import { renderWithRounds } from "./render-rounds.ts";
import type { Schemas } from "./schemas.ts";
import { type BuiltWorkflow, SMITHERS_STAND_IN, type SmithersStandIn } from "./stand-in.ts";
import { WorkflowCtx } from "./workflow-ctx.ts";

/** One workflow of a file, rendered against the stand-in. */
export class SmithersWorkflow implements Workflow {
  readonly tables: Schemas;
  private discovery: Discovery | undefined;
  private siblings: SmithersWorkflow[] | undefined;

  private constructor(
    readonly file: LoadedFile,
    private readonly standIn: SmithersStandIn,
    private readonly built: BuiltWorkflow,
  ) {
    this.tables = built.schemas;
  }

  /** The default export, or else the last workflow that the import built. */
  static mainOf(file: LoadedFile): SmithersWorkflow | undefined {
    const standIn = file.host.standIns.get(SMITHERS_STAND_IN) as SmithersStandIn;
    const exported = file.host.exports.default as Partial<BuiltWorkflow> | undefined;
    const built = standIn.workflows.find(({ build }) => build === exported?.build) ?? standIn.workflows.at(-1);
    return built && new SmithersWorkflow(file, standIn, built);
  }

  /** The other workflows that the import built. Any of them may be a subflow. */
  others(): SmithersWorkflow[] {
    const { file, standIn } = this;
    const others = standIn.workflows.filter((built) => built !== this.built);
    this.siblings ??= others.map((built) => new SmithersWorkflow(file, standIn, built));
    return this.siblings;
  }

  render(request: RenderRequest, fold: MachineFolder): Render {
    const { window, reads } = request;
    const { patches = {}, auth, rootDir = this.file.host.platform.root }: SmithersRecord = request.record;
    return renderWithRounds(request, fold, (loops, foldInPass) => {
      const ctx = new WorkflowCtx(window, {
        schemas: this.tables,
        reads,
        loops,
        patches,
        auth,
        rootDir,
        guesses: this.file.host.guesses,
      });
      return this.standIn.render(this.built, ctx, foldInPass, request.withPrompts);
    });
  }

  renderWithoutRows(input: unknown, fold: MachineFolder): SampleRender {
    const scope = { runId: this.sampleRunId, input, log: new RowLog(), tableOf: this.tables.tableOf };
    const reads = new ReadLog();
    const loops = (): Iterations => ({ iteration: 0, iterations: {} });
    const rootDir = this.file.host.platform.root;
    const ctx = new WorkflowCtx(new RowWindow(scope), {
      schemas: this.tables,
      reads,
      loops,
      patches: {},
      rootDir,
      guesses: this.file.host.guesses,
    });
    const { render } = this.standIn.render(this.built, ctx, fold);
    return { render, readsRows: reads.all.rows.length > 0 };
  }

  /** The name that `<Workflow>` gets for this run's input. */
  nameFor(record: SmithersRecord): string | undefined {
    const input = new SmithersDecoder(record, this.tables.fields).input();
    return this.renderWithoutRows(input, (declaration) => this.startOf(declaration)).render.name;
  }

  /** A snapshot to render with where there is no run. A machine that fails to start gets an empty one. */
  startOf({ id, machine, input }: Declaration): AnyMachineSnapshot {
    const { monitor } = this.file;
    const cursor = new Fold(machine, { runId: this.sampleRunId, machineId: id, input, rules: "live", monitor }).at(0);
    const value = cursor?.configuration.status === "active" ? cursor.configuration.value : {};
    return machine.resolveState({ value, context: cursor?.context ?? {} });
  }

  refusal({ id, machine }: Declaration): LintFinding | undefined {
    return refusal(id, machine);
  }

  discover(): Discovery {
    this.discovery ??= discover(this);
    return this.discovery;
  }

  machines(): Definition[] {
    return this.discover().machines;
  }

  lint({ fold }: Definition, replays: Replay[]): LintFinding[] {
    if (!fold.events) {
      const lastRenders = replays.map((replay) => replay.renderAt(replay.rows.length));
      const errors = [this.discover().firstError, ...lastRenders.map((render) => render?.error)];
      return lintMisplacedHook(fold.id, fold.machine, errors);
    }
    const ofMounts = lintMount(fold.id, chartOf(fold.machine), mountFactsOf(this, fold, replays));
    return [...lintSpentTasks(this, fold), ...ofMounts];
  }

  /** Code that never ends is remembered by its run, so each file has a sample run of its own. */
  private get sampleRunId(): string {
    return `sample of ${this.file.path}`;
  }
}
