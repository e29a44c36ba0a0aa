import { isPlain } from "./entries.ts";
import type { Schema } from "./schema.ts";

/** The fields of zod's definitions that a sample depends on, under zod 4's names. */
interface Def {
  type: string;
  checks?: { _zod: { def: Check } }[];
  shape: Record<string, unknown>;
  values: unknown[];
  entries: object;
  options: unknown[];
  items: unknown[];
  parts: unknown[];
  getter(): unknown;
  [child: string]: unknown;
}

type Check = Record<string, unknown>;

const MOST_VARIANTS = 12;
/** Below this depth lists are empty and optional parts left out, so that a recursive schema has an end. */
const RICH_DEPTH = 8;
const MOST_DEPTH = 40;
const MOST_VISITS = 5000;
const LONGEST = 10_000;

/** A format is met by trying each of these, so they need no names. */
const FORMATTED = [
  ...["name@example.com", "https://example.com", "2025-01-01T00:00:00Z", "2025-01-01T00:00:00.000Z", "2025-01-01"],
  ...["12:00:00", "P1D", "192.0.2.1", "2001:db8::1", "192.0.2.0/24", "2001:db8::/32", "+15555550100", "dGV4dA=="],
  ...[4, 6, 7].map((version) => `00000000-0000-${version}000-8000-000000000000`),
  ...["01ARZ3NDEKTSV4RRFFQ69G5FAV", "c00000000000000000000", "example.com", "00:00:5e:00:53:01", "🙂", "00", "1"],
];

const ZOD_3_TYPES: Record<string, string> = { nativeenum: "enum", discriminatedunion: "union", pipeline: "pipe" };

function defOf(schema: unknown): Def {
  const { _zod, _def } = (schema ?? {}) as { _zod?: { def: Def }; _def?: Record<string, never> };
  if (_zod) return _zod.def;
  if (!_def?.typeName) return { type: "unknown" } as Def;
  const name = String(_def.typeName).slice("Zod".length).toLowerCase();
  const least = (_def.minLength ?? _def.exactLength) as Check | undefined;
  const listed: Check[] = least ? [{ kind: "min", ...least }] : (_def.checks ?? []);
  const checks = listed.map(({ kind, value }) => {
    const key = { min: "minimum", max: "maximum", startsWith: "prefix", endsWith: "suffix" }[String(kind)];
    return { _zod: { def: { [key ?? String(kind)]: value } } };
  });
  return {
    ..._def,
    type: ZOD_3_TYPES[name] ?? name,
    checks,
    shape: (schema as Def).shape,
    values: [_def.value],
    entries: _def.values,
    element: _def.type,
    innerType: _def.innerType ?? _def.schema ?? (name === "branded" ? _def.type : undefined),
  } as unknown as Def;
}

/** All of a schema's checks as one. A number's bounds take the names that a length's have. */
function limitsOf(def: Def): Check {
  const checks = (def.checks ?? []).map(({ _zod: { def: check } }) => {
    const key = { greater_than: "minimum", less_than: "maximum", multiple_of: "multipleOf" }[String(check.check)];
    return key ? { [key]: check.value } : check;
  });
  return Object.assign({}, ...checks);
}

function passes(schema: unknown, value: unknown): boolean {
  try {
    return (schema as Schema).safeParse(value).success;
  } catch {
    // An async or throwing refinement.
    return false;
  }
}

function strings(name: string, limits: Check): string[] {
  const {
    prefix = "",
    includes = "",
    suffix = "",
    length,
    minimum = length ?? 0,
    maximum = length ?? LONGEST,
  } = limits;
  const fixed = `${prefix}${includes}${suffix}`.length;
  const room = (bound: unknown): number => Math.max(0, Math.min(Number(bound), LONGEST) - fixed);
  const body = name.padEnd(room(minimum), "x").slice(0, room(maximum));
  return [body, body.toLowerCase(), body.toUpperCase()]
    .map((text) => `${prefix}${includes}${text}${suffix}`)
    .concat(FORMATTED);
}

function numbers({ minimum, maximum, multipleOf = 1 }: Check): number[] {
  const [low, high, step] = [minimum, maximum, multipleOf].map(Number);
  const [above, below] = [Math.ceil(low / step) * step, Math.floor(high / step) * step];
  return [step, 0, above, above + step, below, below - step, (low + high) / 2].filter(Number.isFinite);
}

/** The first choice for every part, then each other choice of one part at a time. */
function combine(parts: unknown[][]): unknown[][] {
  if (parts.some((choices) => choices.length === 0)) return [];
  const first = parts.map(([choice]) => choice);
  // Every part gets its second choice before any gets its third.
  const others = parts.flatMap((choices, at) => choices.slice(1).map((choice, rank) => ({ at, choice, rank })));
  others.sort((a, b) => a.rank - b.rank);
  return [first, ...others.slice(0, 4 * MOST_VARIANTS).map(({ at, choice }) => first.with(at, choice))];
}

function objects(keys: string[], parts: unknown[][]): unknown[] {
  return combine(parts).map((values) =>
    Object.fromEntries(keys.map((key, at) => [key, values[at]]).filter(([, value]) => value !== undefined)),
  );
}

class Sampler {
  private readonly ancestors: unknown[] = [];
  private visits = 0;

  /** The sample, then its variants. `undefined` stands for leaving the value out, and no choice for a dead end. */
  choices(schema: unknown, name: string): unknown[] {
    const { ancestors } = this;
    if (ancestors.includes(schema) || ancestors.length > MOST_DEPTH || this.visits++ > MOST_VISITS) return [];
    ancestors.push(schema);
    const candidates = [...new Set(this.candidates(schema, name))];
    ancestors.pop();
    const passing = candidates.filter((value) => passes(schema, value));
    return passing.length > 0 ? passing.slice(0, MOST_VARIANTS) : candidates.slice(0, 1);
  }

  private candidates(schema: unknown, name: string): unknown[] {
    const def = defOf(schema);
    const of = (child: unknown): unknown[] => this.choices(child, name);
    const extra = (child: unknown): unknown[] => (this.ancestors.length > RICH_DEPTH ? [] : of(child));
    const one = (values: unknown[]): unknown[] => [values.find((value) => passes(schema, value)) ?? values[0]];
    switch (def.type) {
      case "string":
        return one(strings(name, limitsOf(def)));
      case "number":
        return one(numbers(limitsOf(def)));
      case "boolean":
        return [true, false];
      case "null":
        return [null];
      case "literal":
        return def.values.map((value) => (typeof value === "bigint" ? String(value) : value));
      case "enum":
        return Object.values(def.entries);
      case "template_literal":
        return [def.parts.map((part) => (typeof part === "object" && part ? of(part)[0] : part)).join("")];
      case "object": {
        const keys = Object.keys(def.shape);
        return objects(
          keys,
          keys.map((key) => this.choices(def.shape[key], key)),
        );
      }
      case "record": {
        const keys = this.choices(def.keyType, "key").map(String);
        const values = extra(def.valueType);
        return [...objects(keys, Array(keys.length).fill(values)), {}];
      }
      case "array": {
        const { length, minimum = length ?? 0 } = limitsOf(def);
        const count = Math.min(Number(minimum), LONGEST);
        const lists = (count ? of : extra)(def.element).map((item) => Array(count || 1).fill(item));
        return lists.some((list) => passes(schema, list)) ? lists : [...lists, []];
      }
      case "tuple":
        return combine(def.items.map(of)).map((items) =>
          items.slice(0, items.findLastIndex((x) => x !== undefined) + 1),
        );
      case "union": {
        const options = def.options.map(of);
        return [
          ...options.flatMap((choices) => choices.slice(0, 1)),
          ...options.flatMap((choices) => choices.slice(1)),
        ];
      }
      case "intersection":
        return combine([of(def.left), of(def.right)]).flatMap(([a, b]) =>
          isPlain(a) && isPlain(b) ? [{ ...a, ...b }] : [a, b],
        );
      case "nullable":
        return [...extra(def.innerType), null];
      case "optional":
      case "default":
      case "prefault":
        return [undefined, ...extra(def.innerType)];
      case "pipe": {
        // A preprocessor takes anything, and a plain string may be piped into something stricter.
        const inputs = defOf(def.in).type === "transform" ? [] : of(def.in);
        return inputs.some((value) => passes(schema, value)) ? inputs : [...inputs, ...of(def.out), "1", "true"];
      }
      case "lazy":
        return of(def.getter());
      default:
        return def.innerType ? of(def.innerType) : one([{}, name, 1, ...FORMATTED]);
    }
  }
}

/** A lone optional value is better shown than left out. */
function choicesOf(schema: unknown): unknown[] {
  return new Sampler().choices(schema, "text").filter((value) => value !== undefined);
}

/** A small JSON value for a zod schema. `passes` is false where a refinement or a pattern rejects our best try. */
export function sampleOf(schema: unknown): { value: unknown; passes: boolean } {
  if (schema === null || schema === undefined) return { value: {}, passes: true };
  const [value = {}] = choicesOf(schema);
  return { value, passes: passes(schema, value) };
}

/** Up to a dozen passing values: the sample, then others that differ from it in one boolean, enum, union or option. */
export function variantsOf(schema: unknown): unknown[] {
  if (schema === null || schema === undefined) return [{}];
  return choicesOf(schema).filter((value) => passes(schema, value));
}
