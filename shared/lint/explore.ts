import type { AnyMachineSnapshot, AnyStateNode } from "xstate";
import type { ChartTransition } from "../machine/chart.ts";
import { activeNodesOf, configurationKey } from "../machine/xstate/configuration.ts";
import type { FastMachine } from "../machine/xstate/fast-machine.ts";
import { instrumentFast } from "../machine/xstate/instrument.ts";
import type { TransitionTaken } from "../machine/xstate/instrumented-machine.ts";
import { addToGroup } from "../values/groups.ts";
import { actionSites } from "./action-sites.ts";
import type { Paths } from "./flow.ts";
import { Graph } from "./graph.ts";
import type { Subject, TreeState } from "./subject.ts";

// Exactly the paths that the machine can take. XState steps an instrumented copy through every event in every
// configuration, once for each list of guard verdicts. None of the user's code runs. A step is abandoned at the first
// microstep that ends where another did, so a guarded `always` loop is gone round once and not for ever.

/** A microstep costs its number of active states, and more where XState must compare many transitions. */
const BUDGET = 30_000;
/** With more states active at once, even one microstep is slow. */
const WIDEST = 150;
const ABANDONED = Symbol();
/** Ends an event type that only a wildcard can match. */
const UNNAMED = "\0";

/** One step to try. Guards answer as `verdicts` says, and then no. The first step has no `snapshot`. */
interface StepTrial {
  from: number;
  snapshot?: AnyMachineSnapshot;
  event: string;
  verdicts: boolean[];
}

/** How far the present trial has come. */
interface TrialProgress {
  trial: StepTrial;
  at: number;
  snapshot: AnyMachineSnapshot | undefined;
  answers: boolean[];
  entered: string[];
  abandoned: boolean;
}

class Exploration implements Paths {
  private readonly graph = new Graph();
  private readonly known = new Map<string, number>();
  /** The vertices of the microsteps that enter each state. */
  private readonly entries = new Map<string, number[]>();
  private readonly transitions: Map<string, ChartTransition>;
  private readonly trials: StepTrial[] = [{ from: this.graph.add(), event: "", verdicts: [] }];
  /** Undefined where XState's internals, which exploring needs, can't be used. */
  private readonly machine: FastMachine | undefined;
  private progress!: TrialProgress;
  private spent = 0;

  constructor({ machine, chart }: Subject) {
    this.transitions = new Map(chart.transitions.map((transition) => [transition.id, transition]));
    this.machine = instrumentFast(machine, "live", {
      call: ({ role }, context) => (role === "guard" ? this.answer() : context),
      entered: (state) => this.progress.entered.push(state),
      microstep: (transitions, snapshot) => this.noteMicrostep(snapshot as AnyMachineSnapshot, transitions),
      trying() {},
      refused() {},
      ownSnapshot() {},
    });
  }

  reaches(state: TreeState): boolean {
    return this.entries.has(state.id);
  }

  routeBack(state: TreeState): ChartTransition[] | null {
    const entries = this.entries.get(state.id) ?? [];
    return this.graph.route(entries, entries);
  }

  /** Gives whether every trial was made. */
  run(): boolean {
    if (!this.machine) return false;
    for (const trial of this.trials) {
      const wasMade = this.attempt(this.machine, trial);
      if (!wasMade || this.spent > BUDGET) return false;
    }
    return true;
  }

  /** Gives false where XState itself fails, as it does on a `stateIn` that names no state. */
  private attempt(machine: FastMachine, trial: StepTrial): boolean {
    const { from, snapshot, event } = trial;
    this.progress = { trial, at: from, snapshot, answers: [], entered: [], abandoned: false };
    let end: AnyMachineSnapshot;
    try {
      end = snapshot ? machine.step(snapshot, { type: event }) : machine.start(undefined);
    } catch (thrown) {
      return thrown === ABANDONED;
    }
    // Newer XStates catch what is thrown while a machine starts.
    if (!snapshot && end.status === "error") return this.progress.abandoned;
    if (this.arrive(configurationKey(end), []) && end.status === "active") {
      const { at } = this.progress;
      for (const event of eventsFor(activeNodesOf(end))) {
        this.trials.push({ from: at, snapshot: end, event, verdicts: [] });
      }
    }
    return true;
  }

  private answer(): boolean {
    const { trial, answers } = this.progress;
    const verdict = trial.verdicts[answers.length];
    if (verdict === undefined) {
      this.spent += answers.length / 100;
      this.trials.push({ ...trial, verdicts: [...answers, true] });
    }
    answers.push(verdict ?? false);
    return verdict ?? false;
  }

  private noteMicrostep(snapshot: AnyMachineSnapshot, transitions: TransitionTaken[]): void {
    const { progress } = this;
    this.spent += activeNodesOf(snapshot).length * Math.max(1, transitions.length ** 2 / 16);
    const taken = transitions.flatMap(({ id }) => this.transitions.get(id) ?? []);
    // After an eventless microstep that changed nothing, XState tries no more of them.
    const settled = snapshot === progress.snapshot && taken[0]?.kind === "always";
    progress.snapshot = snapshot;
    const queued = this.machine?.queued.map(({ type }) => type);
    const key = JSON.stringify([settled, queued]) + configurationKey(snapshot);
    if (this.arrive(key, taken) && this.spent <= BUDGET) return;
    progress.abandoned = true;
    throw ABANDONED;
  }

  /** Moves to the vertex for `key`. Gives false where the ways on from there are another trial's to find. */
  private arrive(key: string, taken: ChartTransition[]): boolean {
    const { progress, graph } = this;
    const known = this.known.get(key);
    const vertex = known ?? graph.add();
    this.known.set(key, vertex);
    const entered = progress.entered.splice(0);
    const retracing = progress.answers.length < progress.trial.verdicts.length;
    if (!retracing) {
      // The machine's start is reported together with the next microstep, which may enter a state again.
      const twice = entered.filter((state, index) => entered.indexOf(state) < index);
      const before = twice.length > 0 ? this.addMicrostep(progress.at, [], twice) : progress.at;
      graph.link(this.addMicrostep(before, taken, entered), vertex);
    }
    progress.at = vertex;
    return retracing || known === undefined;
  }

  private addMicrostep(from: number, taken: ChartTransition[], entered: string[]): number {
    const vertex = this.graph.add(taken.filter(({ targets }) => targets.length > 0));
    this.graph.link(from, vertex);
    for (const state of entered) addToGroup(this.entries, state, vertex);
    return vertex;
  }
}

/** One event of each kind that these states tell apart. Even one that nothing handles has `always` tried again. */
function eventsFor(active: AnyStateNode[]): Set<string> {
  const descriptors = active.flatMap((node) => [...node.transitions.keys()]);
  const external = descriptors.filter((descriptor) => !descriptor.startsWith("xstate.done.state."));
  if (active.some((node) => node.always)) external.push("*");
  return new Set(external.map((descriptor) => descriptor.replace(/\*$/, UNNAMED)));
}

function widthOf({ type, substates }: TreeState): number {
  const widths = substates.map(widthOf);
  return 1 + (type === "parallel" ? widths.reduce((sum, width) => sum + width, 0) : Math.max(0, ...widths));
}

/** Null past the budget, and for a machine that raises events, since only the user's code can tell which. */
export function explore(subject: Subject): Paths | null {
  const raises = subject.states
    .flatMap(actionSites)
    .some(({ action }) => action.builtin === "xstate.raise" || action.builtin === "xstate.enqueueActions");
  if (raises || widthOf(subject.states[0]) > WIDEST) return null;
  const exploration = new Exploration(subject);
  return exploration.run() ? exploration : null;
}
