import type { AnyStateMachine, AnyStateNode } from "xstate";
import { SUBJECT, subjectOf, TICK, witness } from "../../fold/witness.ts";
import type * as Definitions from "../../library/definitions.ts";
import type { Bundle, Reads } from "../reads.ts";
import { defineGlobals, watchClock } from "./clock.ts";
import { type InertListener, inert, withInertRest } from "./inert.ts";
import { Platform } from "./platform.ts";
import { type Libraries, SmithersStandIn } from "./smithers.ts";

/** What a bundle's code calls. server/project/bundle-plugin.ts writes the calls. */
interface BundleHost {
  provide(libraries: Libraries, StateNode: { prototype: AnyStateNode }): void;
  smithers(): object;
  builtin(name: string): object;
  missing(name: string): object;
  importMeta(file: string): object;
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
/** The lines that come before a bundle's first, in a stack trace. */
export const LINES_BEFORE_BUNDLE = 2;
const MOST_INERT_CALLS = 200;
/** How long a top-level `await` may stay pending. A program's main loop would do so for ever. */
const IMPORT_WAIT_MS = 1000;

const AsyncFunction = (async () => {}).constructor as new (
  ...source: string[]
) => (...args: unknown[]) => Promise<void>;
const { setTimeout: realTimeout, clearTimeout: realClear } = globalThis;
const quiet = (): void => {};

export function importSubject(file: string): number {
  return subjectOf("import", file, "");
}

/** Runs a bundle against stand-ins. Throws what its top-level code throws. */
export async function evaluate(file: string, bundle: Bundle, reads: Reads): Promise<Evaluated> {
  if (!witness.sandboxed) watchClock();
  witness.sandboxed = true;
  const result = { exports: {}, built: [], inertCalls: new Set(), missing: new Set() } as unknown as Evaluated;
  const listener: InertListener = {
    called: (name) => result.inertCalls.size < MOST_INERT_CALLS && result.inertCalls.add(name),
    asComponent: (name, props) => result.standIn.asComponent(name, props),
  };
  const platform = new Platform(bundle.root, reads, listener);
  result.platform = platform;
  let importing = true;

  function module(name: string, known: object, standsAlone: boolean): object {
    const named = bundle.importedNames
      .filter((key) => !(key in known))
      .map((key) => [key, inert(`${name}.${key}`, listener)]);
    const exports = withInertRest(name, { ...Object.fromEntries(named), ...known }, listener);
    return Object.assign(exports, { __esModule: true, default: standsAlone ? inert(name, listener) : exports });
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
    smithers: () => module("smithers", result.standIn.exports, false),
    builtin: (name) => module(name, platform.module(name), Object.keys(platform.module(name)).length === 0),
    missing(name) {
      result.missing.add(name);
      return module(name, {}, true);
    },
    importMeta: (path) => platform.importMeta(path),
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
  defineGlobals({ process: platform.globals.process, fetch: platform.globals.fetch });
  const source = `"use strict"; { ${bundle.code}\n}\n//# sourceURL=${BUNDLE_URL}`;
  const run = new AsyncFunction("__foldback", ...Object.keys(globals), source);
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
