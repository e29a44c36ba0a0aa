import type { AnyActor, AnyMachineSnapshot } from "xstate";
import type { ActorStatus, Kept, StateChange } from "../../../machine/recording.ts";
import { historyOf } from "../../../machine/xstate/configuration.ts";
import { type AddressOf, KeptSeries, keep } from "../../../values/kept.ts";
import { patchBetween, sameJson } from "../../../values/patch-between.ts";

/** Holds what was last recorded of one actor, to say how the live one differs from it. */
export class StateTracker {
  status: ActorStatus = "active";
  private value: StateChange["value"];
  private history: { live: unknown; ids: StateChange["history"] } = { live: undefined, ids: {} };
  private readonly contexts: KeptSeries;
  private context: { live: unknown; kept: Kept } | undefined;
  /** What the last change did to the context: nothing, or a change to the same object, or to a new one. */
  private contextChange: "none" | "same" | "new" = "none";
  private isWholeDue = false;

  constructor(
    private readonly actor: AnyActor,
    private readonly addressOf: AddressOf,
  ) {
    this.contexts = new KeptSeries(addressOf);
  }

  get hasContext(): boolean {
    return this.context !== undefined;
  }

  /** Has the next change hold the whole state. */
  forget(): void {
    this.isWholeDue = true;
  }

  /** Undefined where nothing has changed since the last call. */
  change(): StateChange | undefined {
    const snapshot: Partial<AnyMachineSnapshot> = this.actor.getSnapshot();
    const isWhole = this.isWholeDue;
    this.isWholeDue = false;
    const change: StateChange = {};

    const isMachine = snapshot.machine !== undefined;
    const { value, status = "active" } = snapshot;
    if (isMachine && value !== undefined && (isWhole || !sameJson(value, this.value))) {
      this.value = typeof value === "string" ? value : JSON.parse(JSON.stringify(value));
      change.value = this.value;
    }

    if (isWhole || status !== this.status) {
      change.status = status;
      const result = status === "error" ? snapshot.error : snapshot.output;
      if (status === "error" || (status === "done" && result !== undefined))
        change.result = keep(result, this.addressOf);
    }
    this.status = status;

    // XState copies what history remembers before it changes that.
    if (isMachine && (isWhole || snapshot.historyValue !== this.history.live)) {
      const ids = historyOf(snapshot);
      if (isWhole || !sameJson(ids, this.history.ids)) change.history = ids;
      this.history = { live: snapshot.historyValue, ids };
    }

    this.contextChange = "none";
    if (snapshot.context !== undefined || this.context) {
      const kept = this.contexts.keep(snapshot.context);
      const patch = this.context && !isWhole ? patchBetween(this.context.kept, kept) : undefined;
      if (patch?.length !== 0) change.context = patch ?? [[[], kept]];
      if (patch?.length) this.contextChange = snapshot.context === this.context?.live ? "same" : "new";
      this.context = { live: snapshot.context, kept };
    }
    return Object.keys(change).length > 0 ? change : undefined;
  }

  /** Whether the change that was just taken altered an object in place, which other actors may hold too. */
  changedInPlace({ looksDeep }: { looksDeep: boolean }): boolean {
    if (this.contextChange === "new") return looksDeep && this.contexts.hasEarlierChanged();
    return this.contextChange === "same";
  }
}
