import type { AnyStateMachine, AnyStateNode } from "xstate";
import { SUBJECT, subjectOf, TICK, witness } from "../../fold/witness.ts";
import type * as Definitions from "../../library/definitions.ts";
import type { Bundle, Reads } from "../reads.ts";
import { defineGlobals, watchClock } from "./clock.ts";
import { type InertListener, inert, shareInertRest, withInertRest } from "./inert.ts";
import { Platform } from "./platform.ts";
import { type Libraries, SmithersStandIn } from "./smithers.ts";

/** The bundler's `export *`. A barrel may have two objects of exports. */
type ReExport = (barrel: object, from: object, twin?: object) => void;

/** What a bundle's code calls. server/project/bundle-stand-ins.ts writes the calls. */
interface BundleHost {
  provide(libraries: Libraries, StateNode: { prototype: AnyStateNode }): void;
  smithers(): object;
  builtin(name: string): object;
  missing(name: string): object;
  importMeta(file: string): object;
  reExport(copyNames: ReExport): ReExport;
  loaded(exports: Record<string, unknown>, definitions?: typeof Definitions): void;
}

/** All that importing a file left behind. */
export interface Evaluated {
  exports: Record<string, unknown>;
  definitions: typeof Definitions | undefined;
  standIn: SmithersStandIn;
  platform: Platform;
  /** Every machine built, exported or not. */
  built: AnyStateMachine[];
  inertCalls: Set<string>;
  /** The packages and files that were replaced by inert values. */
  missing: Set<string>;
}

export const BUNDLE_URL = "foldback-bundle.js";
const MOST_INERT_CALLS = 200;
/** Enough to get from deep in a library back to the user's line. */
const STACK_FRAMES = 40;
/** How long a top-level `await` may stay pending. A program's main loop would do so for ever. */
const IMPORT_WAIT_MS = 1000;

const { setTimeout: realTimeout, clearTimeout: realClear } = globalThis;
const quiet = (): void => {};

export function importSubject(file: string): number {
  return subjectOf("import", file, "");
}

let lastImport: Promise<unknown> = Promise.resolve();

/**
 * Runs a bundle against stand-ins. Throws what its top-level code throws. Imports take turns, as there is one beacon,
 * and a loop after an `await` must be blamed on its own file.
 */
export function evaluate(file: string, bundle: Bundle, reads: Reads): Promise<Evaluated> {
  const turn = lastImport.then(() => evaluateNow(file, bundle, reads));
  lastImport = turn.catch(quiet);
  return turn;
}

async function evaluateNow(file: string, bundle: Bundle, reads: Reads): Promise<Evaluated> {
  if (!witness.sandboxed) watchClock();
  Object.assign(Error, { stackTraceLimit: STACK_FRAMES });
  witness.sandboxed = true;
  const result = { exports: {}, built: [], inertCalls: new Set(), missing: new Set() } as unknown as Evaluated;
  const listener: InertListener = {
    called: (name) => result.inertCalls.size < MOST_INERT_CALLS && result.inertCalls.add(name),
    asComponent: (name, props) => result.standIn.asComponent(name, props),
  };
  const platform = new Platform(bundle.root, reads, listener);
  result.platform = platform;
  let importing = true;

  function module(name: string, known: object): object {
    if (Object.keys(known).length === 0) return inert(name, listener);
    const exports = withInertRest(name, known, listener);
    return Object.assign(exports, { __esModule: true, default: exports });
  }

  const host: BundleHost = {
    provide(libraries, { prototype }) {
      result.standIn = new SmithersStandIn(libraries, listener);
      const { _initialize } = prototype as unknown as { _initialize(): void };
      Object.assign(prototype, {
        _initialize(this: AnyStateNode) {
          _initialize.call(this);
          if (importing && !this.parent) result.built.push(this.machine);
        },
      });
    },
    smithers: () => module("smithers", result.standIn.exports),
    builtin: (name) => module(name, platform.module(name)),
    missing(name) {
      result.missing.add(name);
      return inert(name, listener);
    },
    importMeta: (path) => platform.importMeta(path),
    reExport: (copyNames) => (barrel, from, twin) => {
      copyNames(barrel, from, twin);
      for (const exports of twin ? [barrel, twin] : [barrel]) shareInertRest(exports, from);
    },
    loaded: (exports, definitions) => Object.assign(result, { exports, definitions }),
  };

  const subject = importSubject(file);
  // Timers fire at once and only during the import, so that a top-level wait ends and nothing runs on afterwards.
  const timer = (callback: () => void): object => {
    realTimeout(async () => importing && callback());
    return { unref: quiet, ref: quiet };
  };
  const globals = {
    ...platform.globals,
    console: new Proxy({}, { get: () => quiet }),
    setTimeout: timer,
    setImmediate: timer,
    setInterval: () => timer(quiet),
    clearTimeout: quiet,
    clearInterval: quiet,
    global: globalThis,
    require: (name: string) => host.builtin(name.replace(/^node:/, "")),
  };
  // Code may also reach for these through `globalThis`.
  const { process: inertProcess, fetch, Bun } = platform.globals;
  defineGlobals({ process: inertProcess, fetch, Bun });
  // The bundle starts on the script's first line, so that a stack trace's lines are the source map's.
  const opening = `(async function (__foldback, ${Object.keys(globals)}) { "use strict"; {`;
  const run = reads.runScript(`${opening}${bundle.code}\n}})\n//# sourceURL=${BUNDLE_URL}`) as (
    ...given: unknown[]
  ) => Promise<void>;
  let wait: ReturnType<typeof realTimeout> | undefined;
  try {
    // The beacon stays lit across the awaits, as the code after one may be what never ends.
    witness.beacon[SUBJECT] = subject;
    witness.beacon[TICK]++;
    await Promise.race([
      run(host, ...Object.values(globals)),
      new Promise((resolve) => {
        wait = realTimeout(resolve, IMPORT_WAIT_MS);
      }),
    ]);
  } finally {
    witness.beacon[SUBJECT] = 0;
    importing = false;
    realClear(wait);
  }
  return result;
}
