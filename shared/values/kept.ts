import { isObject } from "./entries.ts";
import { type AddressOf, Keeper } from "./keeper.ts";
import { keptOf } from "./kept-forms.ts";
import { sameJson } from "./patch-between.ts";
import { isReading, type ReadPart } from "./reading.ts";

export type { AddressOf } from "./keeper.ts";
export { revive } from "./revive.ts";
export { ActorLink, isLookalike, Unkept } from "./unkept.ts";

/**
 * A copy of any value as tagged JSON, which `revive` reverses. It never throws, and calls no getter and no `toJSON` of
 * the app's. A revived value is kept as it was before.
 */
export function keep(value: unknown, addressOf?: AddressOf): unknown {
  return keptOf(new Keeper(addressOf, 0).whole(value));
}

/** Keeps an event's own fields, other than its type. */
export function keepPayload(event: unknown, addressOf?: AddressOf): unknown {
  return keptOf(new Keeper(addressOf, 0, "type").whole(isObject(event) ? event : {}));
}

/**
 * Keeps one value after another, as `keep` does. What hasn't changed is shared with the copy before. To tell a getter
 * from a field costs more than all the rest, so a field that is redefined as a getter is read until it changes.
 */
export class KeptSeries {
  private look = 0;
  private last: ReadPart;
  private earlier: ReadPart;

  constructor(private readonly addressOf?: AddressOf) {}

  keep(value: unknown): unknown {
    this.earlier = this.last;
    this.last = new Keeper(this.addressOf, ++this.look).whole(value, this.earlier);
    return keptOf(this.last);
  }

  /** To be asked straight after `keep`: whether the value before the last is no longer as it was kept. */
  hasEarlierChanged(): boolean {
    const { earlier } = this;
    if (!isReading(earlier)) return false;
    return !sameJson(earlier.kept, keptOf(new Keeper(this.addressOf, this.look).whole(earlier.live, earlier)));
  }
}
