import { entriesOf, isObject, isPlain, type Key, type Path } from "../../values/entries.ts";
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

/** Calls `found` with each secret in a value: a whole entry, or a part of a string or of a key. */
export function findSecrets(root: unknown, found: (secret: unknown, path: Path) => void): void {
  const path: Path = [];
  const seen = new Set<object>();

  function visitText(text: string): void {
    for (const { start, end } of secretsInText(text)) found(text.slice(start, end), [...path]);
  }

  function visit(value: unknown): void {
    if (typeof value === "string") visitText(value);
    if (value instanceof URL) visitText(value.href);
    // Bytes have no names, and no text.
    if (!isObject(value) || ArrayBuffer.isView(value) || seen.has(value)) return;
    seen.add(value);
    for (const [key, child] of entriesOf(value)) {
      path.push(key);
      if (typeof key === "string") visitText(key);
      if (isSecretEntry(value, key, child)) found(child, [...path]);
      else visit(child);
      path.pop();
    }
  }

  visit(root);
}
