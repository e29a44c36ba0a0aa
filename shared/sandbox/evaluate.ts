import type { BundleHost } from "./bundle-host.ts";
import type { Bundle } from "./code-reader.ts";
import { defineGlobals } from "./globals.ts";
import { BUNDLE_URL } from "./stack-frames.ts";

/** Evaluates a script in the worker's global scope, and gives its value. Scripts with one `edition` are the same. */
export type RunScript = (source: string, edition?: string) => unknown;

/** Enough to get from deep in a library back to the user's line. */
const STACK_FRAMES = 40;
/**
 * A top-level `await` may stay pending for this many pauses. A program's main loop would do so for ever. Counting
 * pauses leaves out the time in which the worker is busy, as when it loads a built-in module.
 */
const IMPORT_PAUSES = 20;
const PAUSE_MS = 50;

/** Where `util.promisify` looks for a function's promised form. */
const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");

const { setTimeout: realTimeout, clearTimeout: realClear } = globalThis;

function quiet(): void {}

/** The names that a bundle sees in place of the worker's own globals. */
function globalsOf(host: BundleHost): Record<string, unknown> {
  // Timers fire at once and only during the import, so that a top-level wait ends and nothing runs on afterwards.
  const timer = (callback: () => void): object => {
    realTimeout(async () => host.importing && callback());
    return { unref: quiet, ref: quiet };
  };
  Object.assign(timer, { [PROMISIFIED]: () => new Promise<void>(timer) });
  return {
    ...host.platform.globals,
    console: new Proxy({}, { get: () => quiet }),
    setTimeout: timer,
    setImmediate: timer,
    setInterval: () => timer(quiet),
    clearTimeout: quiet,
    clearInterval: quiet,
    global: globalThis,
    require: (name: string) => host.builtin(name.replace(/^node:/, "")),
  };
}

/** Compiles a bundle, and gives the function that runs it. That one fails with what the top-level code throws. */
export function compileBundle({ code, edition }: Bundle, host: BundleHost, runScript: RunScript): () => Promise<void> {
  Object.assign(Error, { stackTraceLimit: STACK_FRAMES });
  // Code may also reach for these through `globalThis`.
  const { process: inertProcess, fetch, Bun, crypto } = host.platform.globals;
  defineGlobals({ process: inertProcess, fetch, Bun, crypto });
  const globals = globalsOf(host);
  // The bundle starts on the script's first line, so that a stack trace's lines are the source map's.
  const opening = `(async function (__foldback, ${Object.keys(globals)}) { "use strict"; {`;
  const script = `${opening}${code}\n}})\n//# sourceURL=${BUNDLE_URL}`;
  const run = runScript(script, edition) as (...given: unknown[]) => Promise<void>;

  return async () => {
    let timer: ReturnType<typeof realTimeout> | undefined;
    const waitedEnough = new Promise((resolve) => {
      function pause(left: number): void {
        timer = realTimeout(() => (left > 1 ? pause(left - 1) : resolve(undefined)), PAUSE_MS);
      }
      pause(IMPORT_PAUSES);
    });
    try {
      await Promise.race([run(host, ...Object.values(globals)), waitedEnough]);
    } finally {
      host.importing = false;
      realClear(timer);
    }
  };
}
