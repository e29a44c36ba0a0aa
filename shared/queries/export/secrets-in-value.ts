import { childOf, entriesOf, isObject, isPlain, type Key, type Path } from "../../values/entries.ts";
import { isSecret } from "./secret-names.ts";
import { secretsInText } from "./secrets-in-text.ts";

/** `["Authorization", "…"]`, or the flat `["Accept", "…", "Authorization", "…"]`, or `["--password", "…"]`. */
function nameInList(list: unknown[], index: number): unknown {
  const before = list[index - 1];
  if (typeof before !== "string") return undefined;
  if (list.length === 2 || before.startsWith("--")) return before;
  const isHeader = /^[A-Z]|-|^authorization$|^cookie$/.test(before);
  return isHeader && index % 2 === 1 ? before : undefined;
}

/** Whether this entry of a container is a secret as a whole, by its key or by the name that it is paired with. */
export function isSecretEntry(container: object, key: Key, value: unknown): boolean {
  let name: unknown = key;
  if (Array.isArray(container)) {
    name = nameInList(container, key as number);
  } else if (isPlain(container) && "value" in container) {
    // In `{ name: "Authorization", value: "…" }` and `{ key: "Accept", value: "…" }`, the name is no secret.
    if (key === "key" && !("name" in container)) return false;
    if (key === "value") name = container.name ?? container.key;
  } else if (key === "Value" && isPlain(container)) {
    name = container.Name ?? container.Key;
  }
  if (typeof name !== "string") return false;
  const isSentence = name !== key && !/^[\w.-]+$/.test(name);
  return !isSentence && isSecret(name, value);
}

/** Plain data never changes in place from one state to the next, while an instance may. */
export function isData(value: unknown): boolean {
  return !isObject(value) || Array.isArray(value) || isPlain(value);
}

/** Leaves out the entries that `old` has too, unless what names them may have changed. */
function newEntries(container: object, old: unknown): [Key, unknown][] {
  const isSame = (value: unknown, oldValue: unknown): boolean => value === oldValue && isData(value);
  if (Array.isArray(container) && Array.isArray(old) && container.length > 2) {
    const entries: [Key, unknown][] = [];
    for (let index = 0; index < container.length; index++) {
      const isKnown = isSame(container[index], old[index]) && (index === 0 || container[index - 1] === old[index - 1]);
      if (!isKnown) entries.push([index, container[index]]);
    }
    return entries;
  }
  const entries = entriesOf(container);
  if (!isPlain(container) || !isPlain(old)) return entries;
  return entries.filter(([key, value]) => !isSame(value, childOf(old, key)) || /^(key|value)$/i.test(String(key)));
}

/**
 * Gives a search that calls `found` with each secret in a value: a whole entry, or a part of a string or of a key.
 * Given values that follow one another, it skips what it has searched in an earlier one.
 */
export function secretSearch(found: (secret: unknown, path: Path) => void): (root: unknown) => void {
  const path: Path = [];
  const seenData = new WeakSet<object>();
  const seenInstances = new Set<object>();
  let last: unknown;

  function visitText(text: string): void {
    for (const { start, end } of secretsInText(text)) found(text.slice(start, end), [...path]);
  }

  function visit(value: unknown, old: unknown): void {
    if (typeof value === "string") visitText(value);
    if (value instanceof URL) visitText(value.href);
    // Bytes have no names, and no text.
    if (!isObject(value) || ArrayBuffer.isView(value)) return;
    const seen = isData(value) ? seenData : seenInstances;
    if (seen.has(value)) return;
    seen.add(value);
    for (const [key, child] of newEntries(value, old)) {
      path.push(key);
      if (typeof key === "string") visitText(key);
      if (isSecretEntry(value, key, child)) found(child, [...path]);
      else visit(child, isData(old) ? childOf(old, key) : undefined);
      path.pop();
    }
  }

  return (root) => {
    seenInstances.clear();
    visit(root, last);
    last = root;
  };
}
