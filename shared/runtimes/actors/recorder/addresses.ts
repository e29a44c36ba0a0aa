import type { AnyActor } from "xstate";
import type { Address } from "../../../machine/recording.ts";
import { parentOf } from "../../../machine/xstate/actor-hooks.ts";
import { isMachine } from "../../../machine/xstate/implementations.ts";
import { logicKindOf } from "../../../machine/xstate/logic-kind.ts";

function rootName(root: AnyActor): string {
  if (isMachine(root.logic)) return root.logic.id;
  return root.id === root.sessionId ? logicKindOf(root) : root.id;
}

/** Gives each actor of one system its address, when that is first needed. */
export class Addresses {
  private readonly known = new WeakMap<AnyActor, Address>();
  /** For each address in use, the highest number that has been put after it. */
  private readonly uses = new Map<Address, number>();

  /** Goes on from a run in which these addresses are taken. */
  continueFrom(root: AnyActor, rootAddress: Address, taken: Address[]): void {
    this.known.set(root, rootAddress);
    for (const address of taken) this.uses.set(address, 1);
  }

  of(actor: AnyActor): Address {
    const known = this.known.get(actor);
    if (known !== undefined) return known;
    const parent = parentOf(actor);
    const name = parent ? `${this.of(parent)}/${actor.id}` : rootName(actor);
    let address = name;
    let count = this.uses.get(name) ?? 1;
    while (this.uses.has(address)) address = `${name}#${++count}`;
    this.uses.set(address, 1).set(name, count);
    this.known.set(actor, address);
    return address;
  }
}
