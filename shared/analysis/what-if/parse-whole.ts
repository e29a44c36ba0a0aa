import { droppedKeys } from "../../values/dropped-keys.ts";
import { ABSENT, formatPath, isPlain, type Path, valueAt } from "../../values/entries.ts";
import { deepEqual } from "../../values/equal.ts";
import { FoldbackError } from "../../values/error.ts";
import type { Schema } from "../../values/schema.ts";
import { code, listOf, type Sentence, say } from "../../values/sentence.ts";
import { describeIssues } from "../describe-source.ts";

export type ShapedSchema = Schema & { shape?: Record<string, unknown> };

const MOST_FIELDS = 20;

function sayFields({ shape = {} }: ShapedSchema): Sentence {
  const fields = Object.keys(shape).map(code);
  return fields.length > 0 ? say` It has ${listOf(fields, "and", MOST_FIELDS)}.` : [];
}

function keysOutside({ shape }: ShapedSchema, value: unknown): Path[] {
  const keys = shape && isPlain(value) ? Object.keys(value).filter((key) => !Object.hasOwn(shape, key)) : [];
  return keys.map((key) => [key]);
}

/** The recorded value that a given one is modelled on. */
export interface Model {
  value: unknown;
  /** Whether the given value takes its place. */
  isEdited: boolean;
}

/** Whether each field that the schema rejects is as it was recorded, and was rejected then too. */
function hasOnlyRecordedFaults(schema: Schema, value: unknown, recorded: unknown): boolean {
  const faultsOf = (each: unknown): unknown[] => {
    const parsed = schema.safeParse(each);
    const issues = parsed.success ? [] : (parsed.error?.issues ?? []);
    return issues.map(({ path = [], message }) => [path, message, valueAt(each, path as Path)]);
  };
  const known = faultsOf(recorded);
  return faultsOf(value).every((fault) => known.some((old) => deepEqual(old, fault)));
}

/**
 * Gives what the first schema that accepts the value makes of it. Throws where all reject it, or where all that accept
 * it drop one of its keys. The model's keys are none of the user's doing, and pass. So do the faults of one that is edited.
 */
export function parseWhole(what: string, schemas: ShapedSchema[], value: unknown, model: Model): unknown {
  const recorded = model.value;
  const typed = (paths: Path[]): string[] =>
    paths.filter((path) => path[0] !== "$guards" && valueAt(recorded, path) === ABSENT).map((path) => formatPath(path));
  const accepting = schemas.filter((schema) => schema.safeParse(value).success);
  const schema = accepting[0] ?? schemas[0];
  const parsed = schema.safeParse(value);
  if (!parsed.success) {
    // A field that is missing may only be mistyped.
    const unknown = typed(keysOutside(schema, value)).map(code);
    if (model.isEdited && unknown.length === 0 && hasOnlyRecordedFaults(schema, value, recorded)) return value;
    const hint = unknown.length > 0 ? say`. It has no ${listOf(unknown, "or")}.` : [];
    const reasons = describeIssues(parsed.error?.issues ?? []);
    throw new FoldbackError("PAYLOAD_INVALID", say`The schema of ${what} rejects this. ${reasons}${hint}`);
  }
  const [first, ...others] = accepting.map((each) => typed(droppedKeys(each, value)));
  const dropped = first.filter((path) => others.every((paths) => paths.includes(path))).map(code);
  if (dropped.length === 0) return parsed.data;
  const problem = say`The schema of ${what} has no ${listOf(dropped, "or")}, which would be dropped.`;
  throw new FoldbackError("PAYLOAD_INVALID", say`${problem}${sayFields(schema)}`);
}
