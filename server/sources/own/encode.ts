import { type NewRow, physicalName, type RowKey, type StoredRow } from "../../../shared/runs/row.ts";
import { formatPath, isObject, isPlain, type Path } from "../../../shared/values/entries.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import { toJson } from "../../../shared/values/json.ts";

interface Misfit {
  path: Path;
  what: string;
}

/** The first part of a value that would not come back from JSON. An undefined property does: it stays absent. */
function findMisfit(value: unknown, ancestors: unknown[]): Misfit | undefined {
  if (value === null || typeof value === "string" || typeof value === "boolean") return undefined;
  if (typeof value === "number") return Number.isFinite(value) ? undefined : { path: [], what: String(value) };
  if (!isObject(value)) return { path: [], what: value === undefined ? "undefined" : `a ${typeof value}` };
  if (ancestors.includes(value)) return { path: [], what: "a circular reference" };
  const list = Array.isArray(value);
  if (!list && !isPlain(value as unknown)) return { path: [], what: `an instance of ${value.constructor?.name}` };
  ancestors.push(value);
  for (const key of list ? value.keys() : Object.keys(value)) {
    const misfit = !list && value[key] === undefined ? undefined : findMisfit(value[key], ancestors);
    if (misfit) return { path: [key, ...misfit.path], what: misfit.what };
  }
  ancestors.pop();
  return undefined;
}

/** A payload or an input as stored. An actor's may hold anything; any other run's must be JSON as it stands. */
export function encodeValue(value: unknown, actor: boolean, name: "payload" | "input"): string {
  if (actor) return JSON.stringify(toJson(value, true));
  const misfit = findMisfit(value, []);
  if (!misfit) return JSON.stringify(value);
  const path = formatPath(misfit.path, name);
  throw new FoldbackError(
    "PAYLOAD_NOT_JSON",
    `${path} is ${misfit.what}, which JSON can't hold, so nothing was stored. ` +
      "Turn it into a string, a finite number, a boolean, null, an array or a plain object.",
    { path },
  );
}

/** The key of a row from outside, checked, with its defaults and its table's physical name. */
export function keyOf(row: unknown): RowKey {
  function refuse(field: string, expected: string): never {
    throw new FoldbackError("ROW_INVALID", `A row's ${field} must be ${expected}.`, { field });
  }
  function text(field: string, value: unknown): string {
    return typeof value === "string" && value !== "" ? value : refuse(field, "a string that isn't empty");
  }
  const { kind, signalName, correlationId = null, table, nodeId, iteration = 0 } = isObject(row) ? row : ({} as never);
  if (kind === "signal") {
    if (correlationId !== null && typeof correlationId !== "string") refuse("correlationId", "a string or null");
    return { kind, signalName: text("signalName", signalName), correlationId };
  }
  if (kind !== "output") refuse("kind", '"signal" or "output"');
  if (!Number.isSafeInteger(iteration) || (iteration as number) < 0) refuse("iteration", "a whole number from 0 up");
  return {
    kind,
    table: physicalName(text("table", table)),
    nodeId: text("nodeId", nodeId),
    iteration: Number(iteration),
  };
}

export function encodeRow(row: NewRow, actor: boolean, seq: number, at: number | null): StoredRow {
  return { seq, at, ...keyOf(row), json: encodeValue(row.payload, actor, "payload") };
}
