import { type Container, isObject, isPlain } from "./entries.ts";
import { toJson } from "./json.ts";

function isRecord(value: unknown): value is Container {
  return isPlain(value) && typeof value.toJSON !== "function";
}

function holdsCycle(json: unknown): boolean {
  return isObject(json) && ("$cycle" in json || Object.values(json).some(holdsCycle));
}

/**
 * Gives a `toJson` for values that follow one another, such as a machine's contexts. A part that is the same object as
 * in the value before is not converted again, and its JSON is the same object too. So no value may change in place.
 */
export function jsonSeries(): (value: unknown) => unknown {
  let last: { value: unknown; json: unknown } | undefined;
  let hasCycle = false;

  function afresh(value: unknown): unknown {
    const json = toJson(value);
    hasCycle ||= holdsCycle(json);
    return json;
  }

  function convertList(list: unknown[], old: unknown[], oldJson: unknown[]): unknown[] {
    const json = oldJson.slice(0, list.length);
    for (let index = 0; index < list.length; index++) {
      if (index >= old.length) json.push(afresh(list[index]));
      else if (list[index] !== old[index]) json[index] = convert(list[index], old[index], oldJson[index]);
    }
    return json;
  }

  function convertRecord(record: Container, old: Container, oldJson: Container): Container {
    const entries = Object.entries(record).filter(([, field]) => field !== undefined);
    const fieldJson = (key: string, field: unknown): unknown =>
      Object.hasOwn(oldJson, key) ? convert(field, old[key], oldJson[key]) : afresh(field);
    return Object.fromEntries(entries.map(([key, field]) => [key, fieldJson(key, field)]));
  }

  function convert(value: unknown, old: unknown, oldJson: unknown): unknown {
    if (value === old) return oldJson;
    if (Array.isArray(value) && Array.isArray(old)) return convertList(value, old, oldJson as unknown[]);
    if (isRecord(value) && isRecord(old)) return convertRecord(value, old, oldJson as Container);
    return afresh(value);
  }

  return (value) => {
    hasCycle = false;
    const json = last ? convert(value, last.value, last.json) : afresh(value);
    // A cycle's tag holds a path from the root, which a part can't know.
    last = hasCycle ? undefined : { value, json };
    return hasCycle ? toJson(value) : json;
  };
}
