import { type Container, isObject } from "../values/entries.ts";
import { inertName } from "../values/inert-mark.ts";

/** An object's own content, one level deep: items, or keys and values in turn. */
function contentOf(object: object): unknown[] {
  if (Array.isArray(object)) return object.slice();
  if (object instanceof Set) return [...object];
  if (object instanceof Map) return [...object].flat();
  if (object instanceof Date) return [object.getTime()];
  const content: unknown[] = [];
  if (ArrayBuffer.isView(object)) return content;
  for (const key in object) content.push(key, (object as Container)[key]);
  return content;
}

function holds(object: object, content: unknown[]): boolean {
  if (object.constructor === Object) {
    let at = 0;
    for (const key in object) {
      if (content[at++] !== key || !Object.is(content[at++], (object as Container)[key])) return false;
    }
    return at === content.length;
  }
  const now = Array.isArray(object) ? object : contentOf(object);
  if (now.length !== content.length) return false;
  for (let at = 0; at < now.length; at++) if (!Object.is(now[at], content[at])) return false;
  return true;
}

function refill(object: object, content: unknown[]): void {
  if (Array.isArray(object)) {
    Object.assign(object, content).length = content.length;
  } else if (object instanceof Date) {
    object.setTime(content[0] as number);
  } else if (object instanceof Set) {
    object.clear();
    for (const item of content) object.add(item);
  } else if (object instanceof Map) {
    object.clear();
    for (let at = 0; at < content.length; at += 2) object.set(content[at], content[at + 1]);
  } else {
    for (const key of Object.keys(object)) Reflect.deleteProperty(object, key);
    for (let at = 0; at < content.length; at += 2) Reflect.set(object, content[at] as string, content[at + 1]);
  }
}

/** Notes the content of every object under some values, so that a change in place can be noticed and undone. */
export class MutationGuard {
  /** About what noting and checking cost, in values. */
  weight = 0;
  /** What the first inert value among them stands in for. */
  inert: string | undefined;
  private readonly objects: object[] = [];
  private readonly contents: unknown[][] = [];
  private readonly seen = new Set<object>();

  /** With `findsInert`, it also looks for inert values, which only sandboxed code can hold. */
  constructor(
    roots: unknown[],
    private readonly findsInert = false,
  ) {
    this.note(roots);
  }

  note(root: object): void {
    const { objects, contents, seen } = this;
    objects.push(root);
    for (let next = objects.length - 1; next < objects.length; next++) {
      const content = contentOf(objects[next]);
      contents.push(content);
      this.weight += 16 + content.length;
      for (const value of content) {
        if (!isObject(value)) {
          if (this.findsInert) this.inert ??= inertName(value);
        } else if (!seen.has(value)) {
          seen.add(value);
          objects.push(value);
        }
      }
    }
  }

  /** The first object that no longer holds what it did. */
  changed(): object | undefined {
    return this.objects.find((object, index) => !holds(object, this.contents[index]));
  }

  restore(): void {
    this.objects.forEach((object, index) => {
      if (!holds(object, this.contents[index])) refill(object, this.contents[index]);
    });
  }
}
