import { isPlain } from "../values/entries.ts";
import { inertName } from "../values/inert-mark.ts";

const MOST_MEMBERS = 6;
const DEEPEST = 2;
const LONGEST_STRING = 40;

/** Reads descriptors, so that no getter runs. */
function membersText(value: object, depth: number): string {
  const members = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([, { enumerable }]) => enumerable);
  const texts = members.slice(0, MOST_MEMBERS).map(([key, member]) => {
    const text = member.get ? "…" : literalOf(member.value, depth + 1);
    return Array.isArray(value) ? text : `${key}: ${text}`;
  });
  return [...texts, ...(members.length > MOST_MEMBERS ? ["…"] : [])].join(", ");
}

function literalOf(value: unknown, depth: number): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > LONGEST_STRING ? `${value.slice(0, LONGEST_STRING)}…` : value);
  }
  if (Object(value) !== value) return String(value);
  if (depth > DEEPEST || inertName(value) !== undefined) return "…";
  if (Array.isArray(value)) return `[${membersText(value, depth)}]`;
  if (!isPlain(value)) return "…";
  return depth === 0 ? membersText(value, depth) : `{ ${membersText(value, depth)} }`;
}

/** Constant params as they read between brackets: `min: 5, unit: "kg"`. Runs none of the user's code. */
export function paramsText(params: unknown): string {
  return literalOf(params, 0);
}
