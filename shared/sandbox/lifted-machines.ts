import type { AnyStateMachine } from "xstate";
import { jobOf, type UserCodeMonitor } from "../fold/user-code-monitor.ts";
import { KnownConfig } from "../machine/known-config.ts";
import { isMachine } from "../machine/xstate/implementations.ts";
import { isPlain } from "../values/entries.ts";
import { FoldbackError } from "../values/error.ts";
import type { LiftedCall } from "./code-reader.ts";
import type { Guesses } from "./guesses.ts";
import { type InertListener, inert } from "./inert.ts";

/** How a machine came about that the file's import doesn't build. */
export interface Making {
  /** The function or class that it is made in. */
  maker: string | null;
  /** The arguments and other values that it uses, and that only the running program has. */
  unknowns: string[];
  /** Whether the real machine may have other states, transitions or implementations. */
  isPartial: boolean;
  /** The parts that are known to be missing, in words. */
  leftOut: string[];
}

export interface LiftedMachine extends Making {
  isInEntry: boolean;
  /** Undefined where it can't be made, for the reason in `failure`. */
  machine: AnyStateMachine | undefined;
  failure?: unknown;
}

/** What the code of a `LiftedCall` is given. */
interface LiftTools {
  unknown(name: string): unknown;
  /** A statement was left out, as it branches on an unknown. */
  skipped(): void;
  /** The statement that declares or changes these variables threw. */
  failed(names: string[]): void;
  config(config: unknown): unknown;
}

interface LiftSetting {
  listener: InertListener;
  guesses: Guesses;
  monitor: UserCodeMonitor;
}

/** The machines that a bundle makes in functions, classes and components. None is made until they are asked for. */
export class LiftedMachines {
  private compile: ((code: string) => (tools: LiftTools) => unknown) | undefined;
  private made: LiftedMachine[] | undefined;

  constructor(
    private readonly calls: LiftedCall[],
    private readonly setting: LiftSetting,
  ) {}

  /** The bundle calls this, with a function that evaluates code among its variables. */
  openScope(compile: LiftedMachines["compile"]): void {
    this.compile = compile;
  }

  all(): LiftedMachine[] {
    this.made ??= this.calls.map((call) => this.make(call));
    return this.made;
  }

  /** Undefined for any other machine. */
  makingOf(machine: AnyStateMachine): Making | undefined {
    const found = this.made?.find((lifted) => lifted.machine === machine);
    return (
      found && { maker: found.maker, unknowns: found.unknowns, isPartial: found.isPartial, leftOut: found.leftOut }
    );
  }

  private make({ code, maker, isInEntry, shapesChart, ...call }: LiftedCall): LiftedMachine {
    const { listener, guesses, monitor } = this.setting;
    const unknowns = new Set(call.unknowns);
    const known = new KnownConfig();
    let isPartial = shapesChart;
    // These are named already, and are no guesses of the file's other machines.
    const quiet: InertListener = { ...listener, called() {}, read() {} };
    const tools: LiftTools = {
      unknown: (name) => inert(name, quiet),
      skipped() {
        isPartial = true;
      },
      failed(names) {
        isPartial = true;
        for (const name of names) unknowns.add(name);
      },
      config(config) {
        const part = isPlain(config) ? known.state(config) : {};
        const hasChart = ["states", "on", "after", "always", "invoke"].some(
          (key) => Object.keys(part[key] ?? {}).length > 0,
        );
        if (hasChart || (!isPartial && known.leftOut.length === 0)) return part;
        throw new FoldbackError("NO_MACHINE", `all of its chart depends on ${[...unknowns].join(", ")}`);
      },
    };
    let machine: AnyStateMachine | undefined;
    let failure: unknown;
    const guessed = guesses.apart(() => {
      try {
        const job = jobOf("lift", code, "");
        if (monitor.hangsOf(job).length > 0)
          throw new FoldbackError("WORKFLOW_NEVER_ENDS", "making it did not end, and was stopped");
        const result = monitor.run(job, { folding: false }, () =>
          this.compile?.(code).call(tools.unknown("this"), tools),
        );
        if (isMachine(result)) machine = result;
      } catch (error) {
        failure = error;
      }
    });
    const { leftOut } = known;
    isPartial ||= leftOut.length > 0;
    return { maker, isInEntry, machine, failure, unknowns: [...unknowns, ...guessed], isPartial, leftOut };
  }
}
