import { remembered } from "../../values/groups.ts";
import type { CodeReader, PureModuleName } from "../code-reader.ts";
import type { RunScript } from "../evaluate.ts";

type Exports = Record<string, unknown>;

export function nextTick(callback: (...args: unknown[]) => void, ...args: unknown[]): void {
  queueMicrotask(() => callback(...args));
}

/** All of `process` that the modules' packages need. */
const PROCESS = { env: {}, nextTick, emitWarning: () => {} };
/** The modules that others are built on. What else a package requires, it doesn't use here. */
const SHARED = ["buffer", "events"];

/**
 * The parts of Node that are only computation, from packages that do the same in any JavaScript engine. Each is a
 * script of its own that is fetched on first use, so a workflow that doesn't use one pays nothing for it.
 */
export class PureModules {
  private readonly loaded = new Map<PureModuleName, Exports>();

  constructor(
    private readonly reader: CodeReader,
    private readonly runScript: RunScript,
  ) {}

  load<Module = Exports>(name: PureModuleName): Module {
    return remembered(this.loaded, name, () => this.evaluate(name)) as Module;
  }

  private evaluate(name: PureModuleName): Exports {
    const script = `(function (module, exports, require, process) {${this.reader.pureModule(name)}\n})`;
    const run = this.runScript(script) as (...given: unknown[]) => void;
    const module = { exports: {} };
    run(module, module.exports, (other: string) => this.require(other), PROCESS);
    return module.exports;
  }

  private require(name: string): object {
    if (name.startsWith("process")) return PROCESS;
    return SHARED.includes(name) ? this.load(name as PureModuleName) : {};
  }
}
