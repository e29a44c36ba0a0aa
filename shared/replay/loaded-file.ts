import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import { chartOf } from "../machine/chart-of.ts";
import { Locator } from "../machine/locate/locator.ts";
import type { BundleHost } from "../sandbox/bundle-host.ts";
import { misnamedStateError } from "../sandbox/misnamed-state-error.ts";
import type { ImportedFile } from "../sandbox/sandbox.ts";
import { FoldbackError } from "../values/error.ts";
import type { Definition } from "./definition.ts";
import { findDefinitions } from "./find-definitions.ts";
import { liftedDefinitions, throwIfUnmade } from "./lifted-definitions.ts";
import type { Runtime, Workflow } from "./runtime.ts";

/** A workflow or machine file after its import, with what the runtimes found in it. */
export class LoadedFile {
  readonly path: string;
  readonly host: BundleHost;
  /** The machines that can be known without a render, the most deliberately offered first. */
  readonly definitions: Definition[];
  /** The machines that a run is folded by if it doesn't name one. */
  readonly defaults: Definition[];
  readonly workflow: Workflow | undefined;
  /** Whether it is a workflow, or lies in a Smithers project. */
  readonly usesSmithers: boolean;
  private located: Promise<Locator> | undefined;

  constructor(
    private readonly imported: ImportedFile,
    runtimes: Runtime[],
    readonly monitor: UserCodeMonitor,
  ) {
    this.path = imported.path;
    this.host = imported.host;
    const tiers = findDefinitions(imported, runtimes);
    this.definitions = tiers.flat();
    this.defaults = tiers.find((tier) => tier.length > 0) ?? [];
    for (const runtime of runtimes) this.workflow ??= runtime.workflowOf?.(this);
    this.usesSmithers = imported.isInSmithersProject || this.workflow !== undefined;
  }

  /** Every machine of the file. One that the workflow mounts goes by the id that it is mounted under. */
  machines(): Definition[] {
    const mounted = this.workflow?.machines() ?? [];
    const isMounted = ({ fold }: Definition): boolean =>
      mounted.some((other) => other.fold.id === fold.id || other.fold.machine.config === fold.machine.config);
    const known = [...mounted, ...this.definitions.filter((definition) => !isMounted(definition))];
    return this.workflow ? known : [...known, ...liftedDefinitions(this, known)];
  }

  /** The same, for drawing them. Fails, with the line, where one names a state that doesn't exist. */
  async drawableMachines(): Promise<Definition[]> {
    const definitions = this.machines();
    for (const { fold } of definitions) {
      try {
        chartOf(fold.machine);
      } catch (cause) {
        if (cause instanceof FoldbackError) throw cause;
        throw misnamedStateError(fold.machine, cause, await this.locator()) ?? cause;
      }
    }
    if (!this.workflow) await throwIfUnmade(this, definitions);
    return definitions;
  }

  locator(): Promise<Locator> {
    this.located ??= this.imported.outline().then((outline) => new Locator(outline, this.path));
    return this.located;
  }
}
