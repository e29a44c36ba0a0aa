import type { AnyActor, AnyMachineSnapshot, AnyStateNode } from "xstate";
import type { ActorStatus, Kept, StateChange } from "../../../machine/recording.ts";
import { type AddressOf, keep } from "../../../values/kept.ts";
import { patchBetween, sameJson } from "../../../values/patch-between.ts";

function rememberedIds(history: Record<string, AnyStateNode[]>): Record<string, string[]> {
  return Object.fromEntries(Object.entries(history).map(([id, nodes]) => [id, nodes.map((node) => node.id)]));
}

/** Holds what was last recorded of one actor, to say how the live one differs from it. */
export class StateTracker {
  status: ActorStatus = "active";
  private valueText: string | undefined;
  private historyText = "{}";
  private context: { live: unknown; kept: Kept } | undefined;
  /** The context before the last change to it. */
  private earlier: { live: unknown; kept: Kept } | undefined;
  private isWholeDue = false;

  constructor(
    private readonly actor: AnyActor,
    private readonly addressOf: AddressOf,
  ) {}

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
    const valueText = isMachine ? JSON.stringify(snapshot.value) : undefined;
    if (valueText !== undefined && (isWhole || valueText !== this.valueText)) change.value = JSON.parse(valueText);
    this.valueText = valueText;

    const { status = "active" } = snapshot;
    if (isWhole || status !== this.status) {
      change.status = status;
      const result = status === "error" ? snapshot.error : snapshot.output;
      if (status === "error" || (status === "done" && result !== undefined))
        change.result = keep(result, this.addressOf);
    }
    this.status = status;

    if (isMachine) {
      const history = rememberedIds(snapshot.historyValue ?? {});
      const historyText = JSON.stringify(history);
      if (isWhole || historyText !== this.historyText) change.history = history;
      this.historyText = historyText;
    }

    this.earlier = undefined;
    if (snapshot.context !== undefined || this.context) {
      const kept = keep(snapshot.context, this.addressOf);
      const patch = this.context && !isWhole ? patchBetween(this.context.kept, kept) : undefined;
      if (patch?.length !== 0) change.context = patch ?? [[[], kept]];
      if (patch?.length) this.earlier = this.context;
      this.context = { live: snapshot.context, kept };
    }
    return Object.keys(change).length > 0 ? change : undefined;
  }

  /** Whether the last change altered an object in place, which other actors may hold too. */
  changedInPlace({ looksDeep }: { looksDeep: boolean }): boolean {
    const { earlier, context } = this;
    this.earlier = undefined;
    if (!earlier) return false;
    if (earlier.live === context?.live) return true;
    return looksDeep && !sameJson(earlier.kept, keep(earlier.live, this.addressOf));
  }
}
