import { childOf, type Path } from "../../values/entries.ts";
import { jsonSeries } from "../../values/json-series.ts";
import type { Mask } from "../../values/mask.ts";
import type { Patch } from "../../values/patch.ts";
import { patchBetween } from "../../values/patch-between.ts";

/** One change to the JSON of a context. `splice` replaces `count` items of a list, or characters of a text. */
export type ContextChange =
  | { op: "set"; path: Path; value: unknown }
  | { op: "remove"; path: Path }
  | { op: "splice"; path: Path; start: number; count: number; insert: unknown[] | string };

/** A move of an object's keys is left out, as their order means nothing in JSON. */
function changesIn(patch: Patch): ContextChange[] {
  return patch.flatMap((step): ContextChange | [] => {
    const [path] = step;
    if (step.length === 1) return { op: "remove", path };
    if (step.length === 2) return { op: "set", path, value: step[1] };
    return step.length === 4 ? { op: "splice", path, start: step[1], count: step[2], insert: step[3] } : [];
  });
}

function differ(first: unknown): (context: unknown) => { json: unknown; changes: ContextChange[] } {
  const convert = jsonSeries();
  let last = convert(first);
  return (context) => {
    const json = convert(context);
    const changes = changesIn(patchBetween(last, json));
    last = json;
    return { json, changes };
  };
}

/** Sets the text that lies on the path to what it is. */
function settingOfText(json: unknown, path: Path): ContextChange | [] {
  let value = json;
  for (const [depth, key] of path.entries()) {
    value = childOf(value, key);
    if (typeof value === "string") return { op: "set", path: path.slice(0, depth + 1), value };
  }
  return [];
}

/** Gives what changed in each context since the one before it, starting from `first`. */
export function contextChanges(first: unknown, mask?: Mask): (context: unknown) => ContextChange[] {
  const real = differ(first);
  if (!mask) return (context) => real(context).changes;
  // Masked before they are compared, as a splice would give a part of a secret.
  const masked = differ(mask(first, []));
  return (context) => {
    const { json, changes } = masked(mask(context, []));
    // One secret looks like the next, and yet the row has changed it.
    const ofSecrets = real(context).changes.flatMap(({ path }) => settingOfText(json, path));
    const byPath = new Map(ofSecrets.map((change) => [JSON.stringify(change.path), change]));
    for (const { path } of changes) byPath.delete(JSON.stringify(path));
    return [...changes, ...byPath.values()];
  };
}
