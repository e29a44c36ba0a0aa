import type { Mask } from "../../analysis/explain/explain.ts";
import { entriesOf, isObject, isPlain } from "../../values/entries.ts";
import { literally } from "../../values/literally.ts";

const MASKED = "•••";
const SECRET_KEY =
  /key$|token$|secret|password|passwd|passphrase|credential|authorization|cookie|^(api|private|access)_?key/i;
/** A shorter value would be found in too many other places. */
const SHORTEST_SECRET = 4;

/** Hides what a shared file must not hold, wherever it has spread to. */
export class Censor {
  private readonly hidden = new Map<string, string>();
  private pattern: RegExp | undefined;

  constructor(private readonly masksKeys: boolean) {}

  hide(text: unknown, replacement = MASKED): void {
    if (typeof text !== "string" || text.length < SHORTEST_SECRET) return;
    // Previews and commands hold it in JSON's spelling.
    for (const spelling of [text, JSON.stringify(text).slice(1, -1)]) this.hidden.set(spelling, replacement);
    this.pattern = undefined;
  }

  /** Learns the secrets in a value, so that their copies under other keys are hidden too. */
  study(value: unknown, secret = false, seen = new Set<unknown>()): void {
    if (secret) this.hide(value);
    if (!this.masksKeys || !isObject(value) || seen.has(value)) return;
    seen.add(value);
    for (const [key, child] of entriesOf(value)) this.study(child, secret || SECRET_KEY.test(String(key)), seen);
  }

  readonly text = (text: string): string => {
    if (this.hidden.size === 0) return text;
    const longestFirst = (): string[] => [...this.hidden.keys()].sort((a, b) => b.length - a.length);
    this.pattern ??= new RegExp(longestFirst().map(literally).join("|"), "g");
    return text.replace(this.pattern, (found) => this.hidden.get(found) ?? MASKED);
  };

  readonly mask: Mask = (root, path) => {
    const copies = new Map<unknown, unknown>();
    const isSecret = (key: unknown): boolean => this.masksKeys && SECRET_KEY.test(String(key));
    const walk = (value: unknown, secret: boolean): unknown => {
      if (secret && value !== null && value !== undefined) return MASKED;
      if (typeof value === "string") return this.text(value);
      if (typeof value === "number" && this.hidden.has(String(value))) return MASKED;
      if (!isObject(value) || value instanceof Date || value instanceof RegExp) return value;
      if (copies.has(value)) return copies.get(value);
      const listed =
        Array.isArray(value) || value instanceof Set || entriesOf(value).some(([key]) => typeof key === "number");
      const copy = (listed ? [] : Object.create(isPlain(value) ? Object.prototype : null)) as Record<string, unknown>;
      copies.set(value, copy);
      for (const [key, child] of entriesOf(value)) {
        Object.defineProperty(copy, key, { value: walk(child, isSecret(key)), enumerable: true });
      }
      return copy;
    };
    return walk(root, path.some(isSecret));
  };
}
