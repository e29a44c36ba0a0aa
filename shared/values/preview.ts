import { ABSENT, entriesOf, isLeaf, isObject, isPlain } from "./entries.ts";
import { inertName } from "./inert-mark.ts";
import { startOf } from "./text-cuts.ts";
import { oneLine, quoted } from "./visible-text.ts";

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  // The first use of a locale takes about 10 ms, which a short command would notice.
  const digits = /^\d{1,3}$/.test(String(count)) ? count : count.toLocaleString("en-US");
  return `${digits} ${count === 1 ? noun : nouns}`;
}

export function sizeOf(value: unknown): number {
  if (Array.isArray(value)) return value.length;
  if (value instanceof Map || value instanceof Set) return value.size;
  return isPlain(value) ? Object.keys(value).length : entriesOf(value).length;
}

/** A container's kind and size, such as `[3 items]` or `Map(2)`. */
function outline(value: object): string {
  const size = sizeOf(value);
  if (Array.isArray(value)) return size === 0 ? "[]" : `[${plural(size, "item")}]`;
  if (isPlain(value)) return size === 0 ? "{}" : `{${plural(size, "key")}}`;
  return `${(value as object).constructor?.name ?? "Object"}(${size})`;
}

function shortened(text: string, width: number): string {
  return text.length > width ? `${text.slice(0, width)}…` : text;
}

/** Any value on one line of about `width` characters. A container shows its content where that fits. */
export function preview(value: unknown, width = 80): string {
  if (value === ABSENT) return "absent";
  if (typeof value === "string") {
    if (value.length <= width) return quoted(oneLine(value));
    const length = value.length > 1000 ? ` (${plural(value.length, "character")})` : "";
    return quoted(`${oneLine(startOf(value, width))}…`) + length;
  }
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return inertName(value) ? `inert ${inertName(value)}` : `ƒ ${value.name}()`;
  if (!isObject(value)) return Object.is(value, -0) ? "-0" : String(value);
  if (value instanceof Date) return `Date(${value.toJSON() ?? "invalid"})`;
  if (value instanceof URL) return `URL(${shortened(value.href, width)})`;
  if (isLeaf(value) || value instanceof Error) return shortened(String(value), width);
  const size = sizeOf(value);
  if (size === 0 || size * 3 > width || width < 12) return outline(value);
  const parts: string[] = [];
  let room = width - 2;
  for (const [key, child] of entriesOf(value)) {
    // Halving the room at each level is also what ends a cycle.
    const text = (typeof key === "string" ? `${key}: ` : "") + preview(child, isObject(child) ? room / 2 : width);
    room -= text.length + 2;
    if (room < -2) return outline(value);
    parts.push(text);
  }
  if (Array.isArray(value)) return `[${parts.join(", ")}]`;
  return `${isPlain(value) ? "" : `${(value as object).constructor?.name} `}{${parts.join(", ")}}`;
}
