import { type Container, formatPath, isObject, isPlain, type Path } from "../values/entries.ts";
import { FoldbackError } from "../values/error.ts";
import { toJson } from "../values/json.ts";
import { keep } from "../values/kept.ts";
import { type NewRow, physicalName, type RowKey, type StoredRow } from "./row.ts";
import type { Run } from "./run.ts";

/** Turns a payload or an input into the text that is stored. */
export type ValueEncoder = (value: unknown, name: "payload" | "input") => string;

/** A part of a value that would not come back from JSON. */
interface NonJsonPart {
  path: Path;
  what: string;
}

/** What the value is, if JSON has nothing of its kind. What lies inside it is not looked at. */
function nonJsonKind(value: unknown): string | undefined {
  if (value === null || typeof value === "string" || typeof value === "boolean") return undefined;
  if (typeof value === "number") return Number.isFinite(value) ? undefined : String(value);
  if (value === undefined) return "undefined";
  if (typeof value !== "object") return `a ${typeof value}`;
  if (Array.isArray(value) || isPlain(value)) return undefined;
  return `an instance of ${value.constructor?.name}`;
}

function findNonJson(value: unknown, ancestors: unknown[]): NonJsonPart | undefined {
  const what = nonJsonKind(value);
  if (what !== undefined) return { path: [], what };
  if (!isObject(value)) return undefined;
  if (ancestors.includes(value)) return { path: [], what: "a circular reference" };
  const isList = Array.isArray(value);
  ancestors.push(value);
  for (const key of isList ? value.keys() : Object.keys(value)) {
    // An undefined property comes back absent, which reads the same.
    if (!isList && value[key] === undefined) continue;
    const part = findNonJson(value[key], ancestors);
    if (part) return { path: [key, ...part.path], what: part.what };
  }
  ancestors.pop();
  return undefined;
}

/** Refuses a value that is not JSON as it stands. */
export function encodePlain(value: unknown, name: "payload" | "input"): string {
  const part = findNonJson(value, []);
  if (!part) return JSON.stringify(value);
  const path = formatPath(part.path, name);
  throw new FoldbackError(
    "PAYLOAD_NOT_JSON",
    `${path} is ${part.what}, which JSON can't hold, so nothing was stored. ` +
      "Turn it into a string, a finite number, a boolean, null, an array or a plain object.",
    { path },
  );
}

/** Takes any value, and tags what JSON can't hold, as in `{"$date":"…"}`. */
export function encodeTagged(value: unknown): string {
  return JSON.stringify(toJson(value, true));
}

function encodeKept(value: unknown): string {
  return JSON.stringify(keep(value));
}

/** An actor's events may hold anything. */
export function encoderOf({ holdsEvents, hasStates }: Pick<Run, "holdsEvents" | "hasStates">): ValueEncoder {
  if (hasStates) return encodeKept;
  return holdsEvents ? encodeTagged : encodePlain;
}

function refuseField(field: string, expected: string): never {
  throw new FoldbackError("ROW_INVALID", `A row's ${field} must be ${expected}.`, { field });
}

function nameIn(fields: Container, field: string): string {
  const value = fields[field];
  return typeof value === "string" && value !== "" ? value : refuseField(field, "a string that isn't empty");
}

/**
 * A row's key as it is stored: checked, with its defaults and its table's physical name. `foldback/store` passes its
 * callers' arguments here, and does without zod to start quickly.
 */
export function storedKeyOf(row: object): RowKey {
  const fields = row as Container;
  const { kind, correlationId = null, iteration = 0 } = fields;
  if (kind === "signal") {
    if (correlationId !== null && typeof correlationId !== "string") refuseField("correlationId", "a string or null");
    const { actor, signalName } = fields;
    if (actor === undefined) return { kind, signalName: nameIn(fields, "signalName"), correlationId };
    // An actor takes an event of any type, even an empty one.
    return {
      kind,
      signalName: signalName === "" ? "" : nameIn(fields, "signalName"),
      correlationId,
      actor: nameIn(fields, "actor"),
    };
  }
  if (kind !== "output") refuseField("kind", '"signal" or "output"');
  if (typeof iteration !== "number" || !Number.isSafeInteger(iteration) || iteration < 0) {
    refuseField("iteration", "a whole number from 0 up");
  }
  return { kind, table: physicalName(nameIn(fields, "table")), nodeId: nameIn(fields, "nodeId"), iteration };
}

export function encodeRow(row: NewRow, encode: ValueEncoder, seq: number, at: number | null): StoredRow {
  return { seq, at, ...storedKeyOf(row), json: encode(row.payload, "payload") };
}
