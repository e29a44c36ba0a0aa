import { describe, expect, test } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import { sampleOf, variantsOf } from "./sample.ts";

const tree = z.object({
  name: z.string(),
  get children() {
    return z.array(tree);
  },
});
const expression = z.lazy(() => z.union([z.object({ not: expression }), z.number()]));
const endless = () => z.lazy(() => z.object({ next: endless().nullable() }));
const formats = "email url uuid uuidv7 ulid cuid cuid2 nanoid ipv4 ipv6 cidrv4 base64 e164 emoji hex hostname";

const schemas = {
  ...Object.fromEntries(formats.split(" ").map((format) => [format, z[format]()])),
  ...Object.fromEntries(["datetime", "date", "time", "duration"].map((format) => [format, z.iso[format]()])),
  lengths: z.object({ a: z.string().min(10), long: z.string().max(2), c: z.string().length(7) }),
  affixes: z.string().startsWith("v").endsWith("!").includes("-").max(5),
  uppercase: z.string().uppercase(),
  bounds: z.tuple([z.int().min(18), z.number().gt(0).lt(1), z.number().negative(), z.int().gt(7).multipleOf(5)]),
  lists: z.object({ a: z.array(z.string()).min(3), b: z.array(z.int()).max(0), c: z.array(z.null()).length(2) }),
  records: z.tuple([z.record(z.string(), z.int()), z.record(z.enum(["a", "b"]), z.boolean())]),
  tuple: z.tuple([z.string(), z.int().optional()]),
  intersection: z.intersection(z.object({ a: z.string() }), z.object({ b: z.int() })),
  transform: z.string().transform((text) => text.length),
  pipe: z.string().pipe(z.email()),
  preprocess: z.preprocess((value) => value, z.object({ a: z.int() })),
  coerced: z.object({ when: z.coerce.date(), flag: z.stringbool() }),
  template: z.templateLiteral(["v", z.int(), ".", z.enum(["x"])]),
  refined: z.object({ agreed: z.boolean().refine((agreed) => !agreed) }),
  wrapped: z.object({ a: z.int().optional().nonoptional(), b: z.int().readonly(), c: z.any() }),
  json: z.json(),
  tree,
  expression,
  endless: endless(),
  mini: mini.object({ name: mini.string().check(mini.minLength(9)), n: mini.optional(mini.int()) }),
  fromJsonSchema: z.fromJSONSchema({
    type: "object",
    properties: { n: { type: "integer", minimum: 4 } },
    required: ["n"],
  }),
  zod3: z3.object({
    a: z3.string().min(6),
    b: z3.number().int().min(5),
    c: z3.enum(["x"]),
    d: z3.array(z3.string().email()).min(2),
    e: z3.discriminatedUnion("k", [z3.object({ k: z3.literal("k") })]),
    f: z3.string().transform(Number).nullable(),
  }),
};

describe("sampleOf", () => {
  test.each(Object.entries(schemas))("gives JSON that passes: %s", (_name, schema) => {
    const { value, passes } = sampleOf(schema);
    expect(schema.safeParse(JSON.parse(JSON.stringify(value))).error).toBeUndefined();
    expect(passes).toBe(true);
  });

  test("names strings after their field, and leaves out what is optional", () => {
    const schema = z.object({ feedback: z.string(), note: z.string().optional(), n: z.int().default(3) });
    expect(sampleOf(schema).value).toStrictEqual({ feedback: "feedback" });
  });

  test("says when it is defeated, and still gives the shape", () => {
    expect(sampleOf(z.object({ sku: z.string().regex(/^Q-\d{9}$/) }))).toEqual({
      value: { sku: "sku" },
      passes: false,
    });
    expect(sampleOf(z.string().refine(async () => true)).passes).toBe(false);
  });

  test("gives an empty object where there is no schema", () => {
    expect(sampleOf(null)).toEqual({ value: {}, passes: true });
  });
});

describe("variantsOf", () => {
  test("varies one choice at a time", () => {
    expect(variantsOf(z.object({ approved: z.boolean(), risk: z.enum(["low", "mid", "high"]) }))).toEqual([
      { approved: true, risk: "low" },
      { approved: false, risk: "low" },
      { approved: true, risk: "mid" },
      { approved: true, risk: "high" },
    ]);
  });

  test("stops at a dozen, and a long enum doesn't crowd out a later field", () => {
    const variants = variantsOf(z.object({ letter: z.enum([..."abcdefghijklmnopqrstuvwxyz"]), ok: z.boolean() }));
    expect(variants).toHaveLength(12);
    expect(variants).toContainEqual({ letter: "a", ok: false });
  });

  test("gives nothing that fails", () => {
    expect(variantsOf(z.boolean().refine(() => false))).toEqual([]);
  });
});
