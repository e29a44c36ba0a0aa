import { isObject } from "../../values/entries.ts";
import { hashText } from "../../values/hash.ts";
import { fits } from "../../values/pattern.ts";
import { unnumbered } from "../../values/unnumbered.ts";
import { assignmentOf } from "../xstate/builtins.ts";
import { fieldOf, itemOf, type Shape } from "./outline.ts";

/** A literal that differs is strong evidence: the code can't have made this value. */
const CONTRADICTION = -20;
const MOST_DEPTH = 24;
const MOST_COMPARISONS = 5000;

/** How well a shape explains a value: above zero for what agrees, below for what doesn't, zero for the unknown. */
export function likeness(shapes: Shape[], root: number, whole: unknown): number {
  let comparisons = 0;

  function compare(shape: Shape, value: unknown, depth: number): number {
    if (depth > MOST_DEPTH || comparisons++ > MOST_COMPARISONS) return 0;
    if (shape.text) {
      if (isObject(value) || !fits(shape.text, String(value))) return CONTRADICTION;
      return shape.text.length === 1 ? 2 : 1;
    }
    if (typeof value === "function") {
      if (shape.hash !== undefined) return shape.hash === hashText(String(value)) ? 2 : -2;
      if (shape.call?.name !== unnumbered(value.name)) return 0;
      const assignment = assignmentOf(value);
      const input = shape.call.inputs.at(-1);
      return 1 + (assignment && input !== undefined ? compare(shapes[input], assignment, depth + 1) : 0);
    }
    if (!shape.fields && !shape.items) return 0;
    if (!isObject(value)) return -2;
    const list = Array.isArray(value);
    let sum = 0;
    // Getters are left alone, as they are the user's code.
    for (const [key, { value: child, enumerable }] of Object.entries(Object.getOwnPropertyDescriptors(value))) {
      if (!enumerable) continue;
      const part = list ? itemOf(shape, Number(key), value.length) : fieldOf(shape, key);
      sum += part ? 1 + compare(shapes[part.shape], child, depth + 1) : -1;
    }
    const lacking = (shape.fields ?? []).filter(({ key }) => key.length === 1 && !Object.hasOwn(value, key[0]));
    return sum - lacking.length;
  }

  return compare(shapes[root], whole, 0);
}
