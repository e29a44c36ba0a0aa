import type { AnyStateMachine } from "xstate";
import type { FoldDefinition } from "../fold/define-fold.ts";
import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import { introduceNames } from "../machine/written-text.ts";
import { introduceXState } from "../machine/xstate/instrument.ts";
import { watchNewMachines } from "../machine/xstate/new-machines.ts";
import type { XStateExports } from "../machine/xstate/xstate-exports.ts";
import type { Bundle, StateSlice } from "./code-reader.ts";
import { Guesses } from "./guesses.ts";
import { type InertListener, inert, shareInertRest, withInertImports, withInertRest } from "./inert.ts";
import { LiftedMachines } from "./lifted-machines.ts";
import { Platform, type PlatformParts } from "./platform/platform.ts";
import type { BundledLibraries, StandIn, StandInMaker } from "./stand-in.ts";

/** The bundler's helper for `export *`. A barrel may have a second object of exports. */
type ReExport = (barrel: object, from: object, second?: object) => void;

/** What a replay of the file differs in from a real import, for the user to see. */
export interface Surroundings {
  xstate: Bundle["xstate"];
  env: string[];
  inertCalls: string[];
  missing: string[];
}

export interface HostSetting extends PlatformParts {
  monitor: UserCodeMonitor;
  standIns: StandInMaker[];
}

const MOST_INERT_CALLS = 200;

/**
 * One import of a file. The bundle's code calls the methods, as server/bundler/bundle-stand-ins.ts wrote it to, and
 * the fields hold what it left behind.
 */
export class BundleHost {
  importing = true;
  /** False where the import was still at an `await` when its time was up. */
  reachedEnd = false;
  exports: Record<string, unknown> = {};
  /** The readers of machines in other formats, bundled with the file so that they use its XState. */
  readers: unknown;
  /** Every machine that the import built, exported or not. */
  readonly built: AnyStateMachine[] = [];
  /** The machines that XState gave up on, by what it threw. */
  readonly rejected = new Map<unknown, AnyStateMachine>();
  /** The machines that the file gave sources to. */
  readonly folds: FoldDefinition[] = [];
  readonly standIns = new Map<StandInMaker, StandIn>();
  readonly platform: Platform;
  readonly guesses: Guesses;
  readonly mountIds: StateSlice["mountIds"];
  readonly isStateless: boolean;
  readonly lifted: LiftedMachines;
  private readonly xstate: Bundle["xstate"];
  private readonly renamed: Bundle["renamed"];
  private readonly inertCalls = new Set<string>();
  private readonly missingNames = new Set<string>();

  private readonly listener: InertListener = {
    isFolding: () => this.setting.monitor.folding,
    called: (name) => {
      if (this.inertCalls.size < MOST_INERT_CALLS) this.inertCalls.add(name);
      this.guesses.note(name);
    },
    read: (name) => this.guesses.note(name),
    asComponent: (name, props) => {
      const answers = [...this.standIns.values()].map((standIn) => standIn.asComponent?.(name, props));
      return answers.find((answer) => answer !== undefined);
    },
  };

  constructor(
    bundle: Bundle,
    private readonly setting: HostSetting,
  ) {
    this.xstate = bundle.xstate;
    this.renamed = bundle.renamed;
    this.mountIds = bundle.slice.mountIds;
    this.isStateless = bundle.isStateless;
    this.guesses = new Guesses(bundle.slice, setting.monitor);
    this.platform = new Platform(bundle, setting, this.listener);
    this.lifted = new LiftedMachines(bundle.liftedCalls, {
      ...setting,
      listener: this.listener,
      guesses: this.guesses,
    });
  }

  surroundings(): Surroundings {
    return {
      xstate: this.xstate,
      env: [...this.platform.environment.namesRead],
      inertCalls: [...this.inertCalls],
      missing: [...this.missingNames],
    };
  }

  provide(libraries: BundledLibraries): void {
    const { monitor, standIns } = this.setting;
    const noteFold = (fold: FoldDefinition): void => void this.folds.push(fold);
    for (const maker of standIns) {
      this.standIns.set(maker, maker.create({ libraries, listener: this.listener, monitor, noteFold }));
    }
  }

  watchMachines(xstate: XStateExports): void {
    introduceXState(xstate.StateMachine, xstate);
    introduceNames(xstate.StateMachine, this.renamed);
    const built = (machine: AnyStateMachine): void => {
      if (this.importing) this.built.push(machine);
    };
    watchNewMachines(xstate.StateNode, built, (machine, error) => this.rejected.set(error, machine));
  }

  /** The runtimes' packages re-export each other, so each has the names of all. An earlier runtime's win. */
  standIn(name: string): object {
    const all = [...this.standIns.values()].map(({ exports }) => exports);
    return this.module(name, Object.assign({}, ...all.reverse()));
  }

  builtin(name: string): object {
    return this.module(name, this.platform.module(name));
  }

  missing(name: string): object {
    this.missingNames.add(name);
    return inert(name, this.listener);
  }

  importMeta(file: string): object {
    return this.platform.importMeta(file);
  }

  reExport(copyNames: ReExport): ReExport {
    return (barrel, from, second) => {
      copyNames(barrel, from, second);
      shareInertRest(barrel, from);
      if (second) shareInertRest(second, from);
    };
  }

  loaded(exports: Record<string, unknown>, readers?: unknown): void {
    this.reachedEnd = true;
    this.exports = exports;
    this.readers = readers;
  }

  private module(name: string, known: object): object {
    if (typeof known === "function") return withInertImports(name, known, this.listener);
    if (Object.keys(known).length === 0) return inert(name, this.listener);
    const exports = withInertRest(name, known, this.listener);
    return Object.assign(exports, { __esModule: true, default: exports });
  }
}
