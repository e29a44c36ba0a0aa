import { isPlain } from "../../../values/entries.ts";
import { deepEqual } from "../../../values/equal.ts";
import type { GivenJson } from "./plan.ts";

/** As much of a zod schema as tells a field's possible values. */
interface FieldSchema {
  shape?: Record<string, FieldSchema>;
  _zod?: { values?: Set<unknown> };
}

export function exactJson(value: unknown): GivenJson {
  return { text: JSON.stringify(value ?? null), isTemplate: false, values: [value ?? null] };
}

/** For a payload of which nothing is known. */
export function anyJson(samples: unknown[]): GivenJson {
  return { text: "<JSON>", isTemplate: true, values: samples };
}

/** `value`, with a placeholder wherever it is still as in `sample`. A field with one possible value needs none. */
export function withPlaceholders(value: unknown, sample: unknown, schema: unknown): GivenJson {
  let isTemplate = false;

  function write(part: unknown, sampled: unknown, name: string, field: FieldSchema | undefined): string {
    if (isPlain(part) && isPlain(sampled) && (Object.keys(part).length > 0 || field?.shape)) {
      const members = Object.entries(part).filter(([, member]) => member !== undefined);
      const texts = members.map(([key, member]) => {
        return `${JSON.stringify(key)}:${write(member, sampled[key], key, field?.shape?.[key])}`;
      });
      return `{${texts.join(",")}}`;
    }
    const choices = [...(field?._zod?.values ?? [])].filter((choice) => choice !== undefined);
    if (choices.length === 1 || !deepEqual(part, sampled)) return JSON.stringify(part ?? null);
    if (Array.isArray(part) && part.length > 0) return `[${write(part[0], part[0], name, undefined)}]`;
    isTemplate = true;
    const placeholder = `<${choices.length > 0 ? choices.join("|") : name}>`;
    if (Array.isArray(part)) return `[${placeholder}]`;
    return typeof part === "string" ? JSON.stringify(placeholder) : placeholder;
  }

  const text = write(value, sample, "JSON", (schema ?? undefined) as FieldSchema | undefined);
  return { text, isTemplate, values: [value] };
}
