import type { AnyActor, AnyEventObject, AnyMachineSnapshot, InspectionEvent } from "xstate";
import { hookActor, hookTimers, isRestored, isStopped, transitionsIn } from "../../../machine/xstate/actor-hooks.ts";
import { isMachine } from "../../../machine/xstate/implementations.ts";
import type { AddressOf } from "../../../values/kept.ts";
import { Addresses } from "./addresses.ts";
import type { RecordedRun } from "./recorded-run.ts";
import { StateTracker } from "./state-tracker.ts";
import { StepTrace } from "./step-trace.ts";
import { type Timer, Timers } from "./timers.ts";
import type { WatchedActor } from "./watched-actor.ts";

export interface SystemOwner {
  /** The root is starting for the first time. */
  open(root: WatchedActor, addresses: Addresses, addressOf: AddressOf): RecordedRun;
  /** Called as each turn begins and after it ends. */
  turned(run: RecordedRun): void;
  failed(error: unknown): void;
}

/** Hooks the actors of one system, and tells its run what they do. A fault of ours ends the run, and never the app. */
export class WatchedSystem {
  private readonly actors = new WeakMap<object, WatchedActor>();
  private readonly addresses = new Addresses();
  private run: RecordedRun | undefined;
  /** The timer whose event is being sent. */
  private firing: Timer | undefined;
  private hasFailed = false;

  constructor(
    private readonly root: AnyActor,
    private readonly owner: SystemOwner,
  ) {
    this.watch(root);
    hookTimers(root, {
      set: (ref, id, event, ms) => this.safely(() => this.setTimer(ref, id, event, ms)),
      cancel: (ref, id) => this.safely(() => this.actors.get(ref)?.timers.cancel(id)),
      cancelAll: (ref) => this.safely(() => this.actors.get(ref)?.timers.cancelAll()),
    });
  }

  private readonly addressOf: AddressOf = (ref) =>
    this.actors.has(ref) ? this.addresses.of(ref as AnyActor) : undefined;

  private safely<Result>(work: () => Result): Result | undefined {
    if (this.hasFailed) return undefined;
    try {
      return work();
    } catch (error) {
      this.hasFailed = true;
      this.owner.failed(error);
      return undefined;
    }
  }

  inspect(inspection: InspectionEvent): void {
    const ref = inspection.actorRef as AnyActor;
    if (inspection.type === "@xstate.actor") {
      if (!this.actors.has(ref)) this.safely(() => this.watch(ref));
    } else if (inspection.type === "@xstate.event") {
      this.safely(() => this.sent(ref, inspection.event, inspection.sourceRef));
    } else if (inspection.type === "@xstate.microstep") {
      this.actors.get(ref)?.trace?.microstep(transitionsIn(inspection), inspection.snapshot as AnyMachineSnapshot);
    }
  }

  private watch(ref: AnyActor): void {
    const actor: WatchedActor = {
      ref,
      state: new StateTracker(ref, (other) => this.addressOf(other)),
      timers: new Timers((id, set) => {
        this.run?.note(actor, { kind: "timer", actor: this.addresses.of(ref), id, ...(set && { set }) });
      }),
      lastSeq: -1,
      inbox: [],
      trace: isMachine(ref.logic) && !isRestored(ref) ? new StepTrace(ref.logic) : undefined,
    };
    this.actors.set(ref, actor);
    hookActor(ref, {
      beginStart: () =>
        this.safely(() => {
          if (ref === this.root) this.run ??= this.owner.open(actor, this.addresses, this.addressOf);
          return this.inTurn((run) => run.beginStart(actor));
        }),
      beginEvent: (event) => this.safely(() => this.inTurn((run) => run.beginEvent(actor, event))),
      reachAction: (action) => this.safely(() => actor.trace?.reach(action)),
      beginAction: (action) =>
        this.safely(() => {
          actor.trace?.begin(action);
          const turn = this.run?.turn;
          if (turn?.actor !== actor) return undefined;
          turn.isActing = true;
          return () => {
            turn.isActing = false;
          };
        }),
    });
  }

  /** Gives what ends the turn. */
  private inTurn(begin: (run: RecordedRun) => void): (() => void) | undefined {
    const { run, owner } = this;
    if (!run) return undefined;
    begin(run);
    owner.turned(run);
    return () =>
      this.safely(() => {
        run.endTurn();
        owner.turned(run);
      });
  }

  private sent(ref: AnyActor, event: AnyEventObject, source: object | undefined): void {
    const { firing: timer } = this;
    this.firing = undefined;
    const receiver = this.actors.get(ref);
    if (!receiver || isStopped(ref) || event?.type === "xstate.init") return;
    const turn = this.run?.turn;
    const isOwnCode = turn && (turn.isActing || turn.actor.logic === "callback");
    const sender = source ? this.actors.get(source) : isOwnCode ? turn.actor : undefined;
    const cause = timer ? timer.cause : (turn?.cause ?? sender?.startedIn);
    receiver.inbox.push({ event, sender, cause, timer });
  }

  private setTimer(
    ref: AnyActor,
    id: string | undefined,
    event: AnyEventObject,
    ms: number,
  ): (() => () => void) | undefined {
    const timers = this.actors.get(ref)?.timers;
    if (!timers) return undefined;
    const set = { event: String(event.type), ms: Math.min(ms, Number.MAX_SAFE_INTEGER) || 0 };
    const [timer, fires] = timers.set(id === undefined ? id : String(id), set, this.run?.turn?.cause);
    return () => {
      fires();
      this.firing = timer;
      return () =>
        this.safely(() => {
          this.firing = undefined;
          timers.drop(timer);
          this.run?.flushIfIdle();
        });
    };
  }
}
