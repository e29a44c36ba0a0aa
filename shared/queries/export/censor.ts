// Masks secrets in what leaves the user's machine. A secret is recognised by its name or its shape, and the censor
// then hides its copies too, wherever they have spread. So show it everything first, and mask afterwards:
//
//   const censor = new Censor();
//   censor.learn(payload);
//   censor.value(payload);
//   censor.text(prompt);
import { childOf, entriesOf, isObject, isPlain, type Key, type Path } from "../../values/entries.ts";
import { remembered } from "../../values/groups.ts";
import type { Mask } from "../../values/mask.ts";
import { ActorLink, Unkept } from "../../values/unkept.ts";
import { Phrases, type TextRange } from "./phrases.ts";
import { spellingsOf, standsAlone, textOfBytes } from "./secret-copies.ts";
import { isSecret, isWordLike } from "./secret-names.ts";
import { parsedOrText, secretsInText } from "./secrets-in-text.ts";
import { isData, isSecretEntry, secretSearch } from "./secrets-in-value.ts";

export const MASKED = "•••";

/** An empty container that is shown as the same kind of thing. It has none of the original's methods. */
function emptyLike(value: object): object {
  if (Array.isArray(value)) return [];
  if (value instanceof Set) return new Set();
  if (value instanceof Map) return new Map();
  if (value instanceof Error) return new Error();
  return isPlain(value) ? {} : Object.create({ constructor: { name: value.constructor?.name } });
}

function put(container: object, key: Key, value: unknown): void {
  if (container instanceof Set) container.add(value);
  else if (container instanceof Map)
    container.set(...((typeof key === "string" ? [key, value] : value) as [unknown, unknown]));
  // A plain assignment would take the key `__proto__` for the prototype.
  else Object.defineProperty(container, key, { value, enumerable: true, configurable: true, writable: true });
}

export class Censor {
  private readonly recognisesSecrets: boolean;
  private readonly hidden = new Phrases();
  private readonly replacements = new Map<string, string>();
  private readonly spared = new Phrases();
  private readonly maskedTexts = new Map<string, string>();
  private readonly names = new Map<string, string>();
  private readonly nameUses = new Map<string, number>();

  /** With `keepSecrets`, it hides only what `hide` is given. */
  constructor({ keepSecrets = false } = {}) {
    this.recognisesSecrets = !keepSecrets;
  }

  /** Hides this text wherever it is found, if it has four characters or more. */
  hide(text: string, replacement = MASKED): void {
    if (this.hidden.has(text)) return;
    for (const spelling of spellingsOf(text)) {
      this.hidden.add(spelling);
      this.replacements.set(spelling, replacement);
    }
    this.maskedTexts.clear();
  }

  /** Keeps a public name, such as a state's, whole even where a secret is the same word or a part of it. */
  spare(name: string): void {
    this.spared.add(name);
    this.maskedTexts.clear();
  }

  /** Notes the secrets in a value or a text, so that their copies are hidden too. */
  learn(value: unknown): void {
    this.learner()(value);
  }

  /** A `learn` for values that follow one another, such as a machine's contexts. It costs only what is new in each. */
  learner(): (value: unknown) => void {
    return this.recognisesSecrets ? secretSearch((secret) => this.hideAllOf(secret, new Set())) : () => {};
  }

  /** Hides and spares all that the other does. */
  adopt(other: Censor): void {
    for (const [spelling, replacement] of other.replacements) {
      this.hidden.add(spelling);
      this.replacements.set(spelling, replacement);
    }
    for (const name of other.spared) this.spared.add(name);
    this.maskedTexts.clear();
  }

  /** The text with its secrets masked, and the rest as it was. */
  text(text: string): string {
    return remembered(this.maskedTexts, text, () => this.replace(text, this.stretchesToMask(text)));
  }

  /** For what tells things apart, such as an actor's address. Names that come out the same are numbered. */
  name(name: string): string {
    return remembered(this.names, name, () => this.key(name, this.nameUses));
  }

  /** A copy of the value with its secrets masked. Where it is a part of a `whole`, `path` leads to it. */
  readonly value = (value: unknown, path: Path = [], whole?: unknown): unknown => this.masker()(value, path, whole);

  /** A `value` for values that share parts, each of which it masks once. The censor must learn no more meanwhile. */
  masker(): Mask {
    const dataCopies = new WeakMap<object, object>();
    return (value, path, whole) => (this.liesInSecret(value, path, whole) ? MASKED : this.masked(value, dataCopies));
  }

  private liesInSecret(value: unknown, path: Path, whole: unknown): boolean {
    if (this.recognisesSecrets && path.some((key) => typeof key === "string" && isSecret(key, value))) return true;
    let holder = whole;
    for (const key of path) {
      if (!isObject(holder)) break;
      const child = childOf(holder, key);
      if (this.spellsSecret(holder) || this.isSecretEntry(holder, key, child)) return true;
      holder = child;
    }
    return false;
  }

  private masked(root: unknown, dataCopies: WeakMap<object, object>): unknown {
    const instanceCopies = new WeakMap<object, object>();
    const copiesFor = (value: object): WeakMap<object, object> => (isData(value) ? dataCopies : instanceCopies);

    const mask = (value: unknown): unknown => {
      if (typeof value === "string") return this.text(value);
      if (typeof value === "number" || typeof value === "bigint")
        return this.hidden.has(String(value)) ? MASKED : value;
      if (value instanceof URL) return this.text(value.href) === value.href ? value : this.text(value.href);
      if (value instanceof Unkept) return new Unkept(this.text(value.label));
      if (value instanceof ActorLink)
        return new ActorLink(value.address && this.name(value.address), this.text(value.id));
      if (!isObject(value) || value instanceof Date || value instanceof RegExp) return value;
      if (this.spellsSecret(value)) return MASKED;
      if (ArrayBuffer.isView(value)) return value;
      return copiesFor(value).get(value) ?? copyOf(value);
    };

    const copyOf = (container: object): object => {
      const copy = emptyLike(container);
      copiesFor(container).set(container, copy);
      const usedKeys = new Map<string, number>();
      for (const [key, child] of entriesOf(container)) {
        const isMasked = this.isSecretEntry(container, key, child);
        put(copy, typeof key === "string" ? this.key(key, usedKeys) : key, isMasked ? MASKED : mask(child));
      }
      return copy;
    };

    return mask(root);
  }

  private isSecretEntry(container: object, key: Key, value: unknown): boolean {
    return this.recognisesSecrets && isSecretEntry(container, key, value);
  }

  private spellsSecret(value: object): boolean {
    const text = textOfBytes(value);
    return text !== undefined && this.stretchesToMask(text).length > 0;
  }

  /** Keys that come out the same are numbered, so that no entry is lost. */
  private key(key: string, uses: Map<string, number>): string {
    const masked = this.text(key);
    const count = (uses.get(masked) ?? 0) + 1;
    uses.set(masked, count);
    return count === 1 ? masked : `${masked} ${count}`;
  }

  private hideAllOf(secret: unknown, seen: Set<object>): void {
    if (typeof secret === "string") {
      this.hide(secret);
      // A copy may be of a part: the token of `Bearer …`, or one item of a list in JSON.
      for (const { start, end } of secretsInText(secret)) this.hide(secret.slice(start, end));
      const parsed = parsedOrText(secret);
      if (parsed !== secret) this.hideAllOf(parsed, seen);
    } else if (secret instanceof URL) {
      this.hideAllOf(secret.href, seen);
    } else if (typeof secret === "number" || typeof secret === "bigint") {
      this.hide(String(secret));
    } else if (isObject(secret) && !seen.has(secret)) {
      seen.add(secret);
      const spelled = textOfBytes(secret);
      if (spelled !== undefined) this.hide(spelled);
      for (const [key, child] of entriesOf(secret)) {
        if (typeof key === "string" && !isWordLike(key)) this.hide(key);
        this.hideAllOf(child, seen);
      }
    }
  }

  private stretchesToMask(text: string): TextRange[] {
    const recognised = this.recognisesSecrets ? secretsInText(text) : [];
    const found = [...this.hidden.findIn(text), ...this.hidden.findCutIn(text)];
    const copies = found.filter((stretch) => standsAlone(text, stretch));
    if (copies.length === 0) return recognised;
    const names = this.spared.findIn(text);
    const isInName = ({ start, end }: TextRange): boolean =>
      names.some((name) => name.start <= start && end <= name.end);
    return [...recognised, ...copies.filter((copy) => !isInName(copy))];
  }

  /** Stretches that overlap get one replacement. */
  private replace(text: string, stretches: TextRange[]): string {
    let result = "";
    let done = 0;
    for (const { start, end } of stretches.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (start >= done) result += text.slice(done, start) + (this.replacements.get(text.slice(start, end)) ?? MASKED);
      done = Math.max(done, end);
    }
    return result + text.slice(done);
  }
}
