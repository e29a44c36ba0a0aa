import { scalarToJson } from "./json.ts";
import { classNameOf } from "./kinds.ts";
import type { Reading, ReadPart } from "./reading.ts";

/** What is kept in place of something that can't be. */
export function stub(label: string, json?: unknown): unknown {
  return { $unkept: json === undefined ? [label] : [label, json] };
}

export function tooLarge(item: unknown): unknown {
  if (typeof item === "string") return stub(`text of ${item.length} characters`);
  const length = Array.isArray(item) || ArrayBuffer.isView(item) ? `(${(item as unknown[]).length})` : "";
  return stub(classNameOf(item as object) + length);
}

export function keptOf(part: ReadPart): unknown {
  switch (typeof part) {
    case "object":
      return part && (part as Reading).kept;
    case "string":
    case "boolean":
      return part;
    case "number":
      return Object.is(part, -0) ? { $number: "-0" } : scalarToJson(part, true);
    case "function":
      return stub(`ƒ ${part.name}()`, scalarToJson(part, true));
    case "symbol":
      return stub(String(part), scalarToJson(part, true));
    default:
      return scalarToJson(part, true);
  }
}

/** Gives a new reading another kept form. */
export function rekept(reading: Reading, kept: unknown): Reading {
  reading.kept = kept;
  return reading;
}

export function asInstance(reading: Reading, className: string): Reading {
  return rekept(reading, { $instance: [className, reading.kept] });
}
