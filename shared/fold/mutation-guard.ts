import type { MachineEvent } from "../machine/event.ts";
import type { Cursor } from "../machine/xstate/configuration.ts";
import { contentOf, hasContent, setContent } from "../values/content.ts";
import { copyAround } from "../values/copy.ts";
import { isObject } from "../values/entries.ts";
import { appearanceOf, hidesState } from "../values/hidden-state.ts";
import { inertName } from "../values/inert-mark.ts";

/** Notes the content of every object under some values, so that a change in place can be noticed and undone. */
export class MutationGuard {
  /** About what noting and checking cost, in values. */
  weight = 0;
  /** What the first inert value among them stands in for. */
  inert: string | undefined;
  /** The values that hide state, each with how it appeared. A change to one can't be undone. */
  readonly hidden = new Map<object, string>();
  private readonly objects: object[] = [];
  private readonly contents: ArrayLike<unknown>[] = [];
  private readonly seen = new Set<object>();

  /** With `findsInert`, it also looks for inert values, which only sandboxed code can hold. */
  constructor(
    roots: unknown[],
    private readonly findsInert = false,
  ) {
    this.noteUnder(roots);
  }

  note(root: object): void {
    if (root.constructor !== Object && hidesState(root)) this.hidden.set(root, appearanceOf(root));
    else this.noteUnder(root);
  }

  /** The first object that no longer holds what it did. */
  changed(): object | undefined {
    return this.objects.find((object, index) => !hasContent(object, this.contents[index]));
  }

  allChanged(): Set<object> {
    return new Set(this.objects.filter((object, index) => !hasContent(object, this.contents[index])));
  }

  /** The first instance that hides state and no longer appears as it did. */
  changedHidden(): object | undefined {
    for (const [value, appearance] of this.hidden) {
      if (isObject(value) && appearanceOf(value) !== appearance) return value;
    }
    return undefined;
  }

  restore(): void {
    this.objects.forEach((object, index) => {
      if (!hasContent(object, this.contents[index])) setContent(object, this.contents[index]);
    });
  }

  /** The value as it was noted, in a copy. The changed objects stay as they are. */
  copyAsNoted<Value>(value: Value): Value {
    const changed = this.allChanged();
    const present = new MutationGuard([...changed]);
    this.restore();
    const copy = copyAround(value, changed);
    present.restore();
    return copy;
  }

  private noteUnder(root: object): void {
    const { objects, contents, seen } = this;
    objects.push(root);
    for (let next = objects.length - 1; next < objects.length; next++) {
      const content = contentOf(objects[next]);
      contents.push(content);
      this.weight += 16 + content.length;
      if (!Array.isArray(content)) continue;
      for (const value of content) {
        if (!isObject(value)) {
          if (this.findsInert) this.inert ??= inertName(value);
          if (typeof value === "function" && hidesState(value)) this.hidden.set(value, "");
        } else if (!seen.has(value)) {
          seen.add(value);
          if (value.constructor !== Object && hidesState(value)) this.hidden.set(value, appearanceOf(value));
          else objects.push(value);
        }
      }
    }
  }
}

/** Lets `work` take these events from a copy of the cursor, and then undoes what they changed in place. */
export function tryAndUndo(from: Cursor, events: MachineEvent[], work: (cursor: Cursor) => void): void {
  const guard = new MutationGuard([from.context, events]);
  try {
    work({ ...from });
  } finally {
    guard.restore();
  }
}
