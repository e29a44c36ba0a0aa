import { advance } from "../../analysis/rehearse.ts";
import type { MachineEvent } from "../../machine/event.ts";
import type { Rehearsal } from "../../replay/rehearsal.ts";
import { contentOf, setContent, shallowCopy } from "../../values/content.ts";
import { isObject, isPlain } from "../../values/entries.ts";
import { deepEqual } from "../../values/equal.ts";
import { remembered } from "../../values/groups.ts";
import { hidesState } from "../../values/hidden-state.ts";
import { keep, Unkept } from "../../values/kept.ts";

// A recording keeps what each object holds, and not whether two equal ones were the same. Code can tell: `item !== event.item`.

/** What a step starts from. */
export interface StepInputs {
  before: Rehearsal;
  event: MachineEvent;
}

/** How a step changes when its equal objects are one and the same. */
export interface IdentityEffect {
  shared: StepInputs;
  takesOtherWay: boolean;
  /** The fields of context that come out differently. */
  fields: string[];
}

/** A copy in which equal objects are one, or undefined where none are equal. Lists, sets and maps stay apart. */
function withEqualsShared({ before, event }: StepInputs): StepInputs | undefined {
  const copies = new Map<object, object>();
  const byContent = new Map<string, object>();
  let hasEquals = false;

  function copyOf(object: object): object {
    const copy = shallowCopy(object);
    copies.set(object, copy);
    setContent(copy, Array.from(contentOf(object), share));
    return copy;
  }

  function share(value: unknown): unknown {
    if (!isObject(value) || value instanceof Unkept || hidesState(value)) return value;
    if (copies.has(value)) return copies.get(value);
    if (Array.isArray(value) || value instanceof Set || value instanceof Map) return copyOf(value);
    const content = JSON.stringify(keep(value));
    hasEquals ||= byContent.has(content);
    const shared = remembered(byContent, content, () => (isPlain(value) ? copyOf(value) : value));
    copies.set(value, shared);
    return shared;
  }

  const { context } = before.from;
  const from = { ...before.from, context: isPlain(context) ? copyOf(context) : context };
  const shared = { before: { ...before, from }, event: copyOf(event) as MachineEvent };
  return hasEquals ? shared : undefined;
}

/** Undefined where it makes no difference. */
export function identityEffectOf(apart: StepInputs): IdentityEffect | undefined {
  const shared = withEqualsShared(apart);
  if (!shared) return undefined;
  const [a, b] = [apart, shared].map(({ before, event }) => advance(before, [event]));
  const takesOtherWay = !deepEqual(a.steps[0]?.taken, b.steps[0]?.taken);
  const keys = Object.keys({ ...a.cursor.context, ...b.cursor.context });
  const fields = keys.filter((key) => !deepEqual(keep(a.cursor.context[key]), keep(b.cursor.context[key])));
  return takesOtherWay || fields.length > 0 ? { shared, takesOtherWay, fields } : undefined;
}
