import type * as z from "zod/mini";
import { formatPath, isObject, type Path } from "../../shared/values/entries.ts";

const TYPE_NAMES: Record<string, string> = {
  string: "a string",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  object: "an object",
  array: "a list",
};
const LONGEST_QUOTE = 40;

function describe(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isObject(value)) return "an object";
  if (typeof value !== "string") return String(value);
  return value.length > LONGEST_QUOTE ? "a long string" : JSON.stringify(value);
}

/** zod/mini has no messages of its own. */
function defaultMessage(issue: z.core.$ZodRawIssue): string {
  const field = formatPath((issue.path ?? []) as Path) || "it";
  const found = describe(issue.input);
  const expected = issue.code === "invalid_type" ? TYPE_NAMES[issue.expected] : undefined;
  return expected ? `${field} must be ${expected}, and is ${found}` : `${field} is ${found}, which is not allowed`;
}

/**
 * Checks a value from outside, such as a request or a line of a file. `refuse` gets the first problem, as a clause
 * without a full stop: the schema's own message where it has one.
 */
export function parseInput<Schema extends z.ZodMiniType>(
  schema: Schema,
  value: unknown,
  refuse: (problem: string) => never,
): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: defaultMessage });
  return parsed.success ? parsed.data : refuse(parsed.error.issues[0].message);
}
