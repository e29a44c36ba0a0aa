import Module from "node:module";
import { pathToFileURL } from "node:url";
import vm from "node:vm";
import { isMainThread, parentPort } from "node:worker_threads";
import { withClassesAnnounced } from "../../shared/machine/xstate/announce-classes.ts";

interface Compiling {
  _compile(code: string, file: string, ...rest: unknown[]): unknown;
}

const JEST = /[\\/]node_modules[\\/]jest-runtime[\\/]/;
const MODULE_CONDITION = /(--conditions|-C)[= ]"?module\b/;

const edited = (code: string): string => withClassesAnnounced(code) ?? code;

/** Covers each way in which Node may come to run XState's code. */
export function editXStateAsItLoads(warn: (text: string) => void): void {
  // Node takes XState's CommonJS build for `import` too.
  const commonJs = Module.prototype as unknown as Compiling;
  const { _compile } = commonJs;
  commonJs._compile = function (code, file, ...rest) {
    if (JEST.test(file))
      warn("Jest loads modules in its own way, so its tests aren't recorded. Use recordActor there.");
    return _compile.call(this, edited(code), file, ...rest);
  };

  // Vitest runs the packages that it is told to inline through this.
  if (process.env.VITEST) {
    const { runInThisContext } = vm;
    vm.runInThisContext = (code, options) => runInThisContext(edited(code), options);
  }

  // Only this condition selects the ES build. A hook for it takes a thread, so other programs are spared that.
  const isLoaderThread = !isMainThread && !parentPort;
  if (!isLoaderThread && MODULE_CONDITION.test([...process.execArgv, process.env.NODE_OPTIONS].join(" "))) {
    Module.register("./record-loader.js", pathToFileURL(__filename));
  }
}
