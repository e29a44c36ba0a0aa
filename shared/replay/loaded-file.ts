import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import { Locator } from "../machine/locate/locator.ts";
import type { BundleHost } from "../sandbox/bundle-host.ts";
import type { ImportedFile } from "../sandbox/sandbox.ts";
import type { Definition } from "./definition.ts";
import { findDefinitions } from "./find-definitions.ts";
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
  }

  /** Every machine of the file. One that the workflow mounts goes by the id that it is mounted under. */
  machines(): Definition[] {
    const mounted = this.workflow?.machines() ?? [];
    const isMounted = ({ fold }: Definition): boolean =>
      mounted.some((other) => other.fold.id === fold.id || other.fold.machine.config === fold.machine.config);
    return [...mounted, ...this.definitions.filter((definition) => !isMounted(definition))];
  }

  locator(): Promise<Locator> {
    this.located ??= this.imported.outline().then((outline) => new Locator(outline, this.path));
    return this.located;
  }
}
