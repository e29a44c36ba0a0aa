import { Socket } from "node:net";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createActor, createMachine } from "xstate";
import { deepEqual } from "./equal.ts";
import { fromJson, toJson } from "./json.ts";
import { ActorLink, isLookalike, KeptSeries, keep, revive, Unkept } from "./kept.ts";
import { applyPatch } from "./patch.ts";
import { patchBetween } from "./patch-between.ts";
import { preview } from "./preview.ts";

const stored = (json) => JSON.parse(JSON.stringify(json));
const back = (value, addressOf?) => revive(stored(keep(value, addressOf)));

class Money {
  cents = 5n;
}
class NotFound extends RangeError {
  status = 404;
}

test("any built-in value comes back as itself", () => {
  const kinds = { withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true };
  const key = fc.oneof(fc.string(), fc.constantFrom("$date", "$url", "$unkept", "$object", "__proto__"));
  const comesBack = (value) => void expect(back(value)).toEqual(value);
  fc.assert(fc.property(fc.anything({ ...kinds, key }), comesBack), { seed: 1, numRuns: 500 });
  const errors = [
    Object.assign(new TypeError("bad", { cause: new SyntaxError("worse") }), { code: 7 }),
    new AggregateError([new Error("one")], "all"),
    new DOMException("gave up", "AbortError"),
  ];
  for (const value of [...errors, new URL("app://a/?q=1"), /a/gi, -0, { gone: undefined }]) {
    expect(back(value)).toStrictEqual(value);
    expect(isLookalike(back(value))).toBe(false);
  }
  expect(back(runInNewContext("[new Date(1), new Set([1])]"))).toStrictEqual([new Date(1), new Set([1])]);
});

test("an instance keeps its fields and its class's name, and is known not to be the real thing", () => {
  const [money, error, bytes] = back([new Money(), new NotFound("no page"), Buffer.from([1])]);
  expect(preview(money)).toBe("Money {cents: 5n}");
  expect([error.constructor.name, error.message, error.status]).toEqual(["NotFound", "no page", 404]);
  expect(error).toBeInstanceOf(RangeError);
  expect([money, error, bytes].every(isLookalike)).toBe(true);
});

test("what can't be kept becomes a labelled stub, and no code of the app runs", () => {
  class ApiClient {
    cache = Array.from({ length: 20_000 }, () => 0);
  }
  let calls = 0;
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const { lazy, deep, ...flat } = back({
    allows: () => true,
    socket: new Socket(),
    promise: Promise.resolve(),
    client: new ApiClient(),
    buffer: new Uint8Array(50e6),
    text: "x".repeat(20e6),
    revoked: revoked.proxy,
    doubling: Array.from({ length: 60 }).reduce((inner) => [inner, inner], 0),
    small: [1],
    deep: Array.from({ length: 10_000 }).reduce((inner) => ({ inner }), 0),
    lazy: Object.defineProperty({ toJSON: () => calls++ }, "next", { get: () => calls++, enumerable: true }),
  });
  expect(Object.values(flat).map((value) => preview(value))).toEqual([
    "ƒ allows(), not kept",
    "Socket, not kept",
    "Promise, not kept",
    "ApiClient, not kept",
    "Uint8Array(50000000), not kept",
    "text of 20000000 characters, not kept",
    "unreadable value, not kept",
    "Array(2), not kept",
    "[1]",
  ]);
  expect(JSON.stringify(deep)).toContain("$unkept");
  expect([lazy.next, calls]).toEqual([new Unkept("getter"), 0]);
});

test("a revived value prints as the live one, and is kept as it was", () => {
  const actor = createActor(createMachine({}), { id: "cart" });
  const live = { actor, money: new Money(), error: new NotFound("x"), url: new URL("app://a"), f() {}, s: Symbol("s") };
  Object.assign(live, { self: live });
  const revived = back(live, () => "checkout/cart");
  expect(toJson(revived)).toEqual(toJson(live));
  expect(revived.actor).toStrictEqual(new ActorLink("checkout/cart", "cart"));
  expect(preview(revived.actor)).toBe("actor checkout/cart");
  expect(keep(revived)).toEqual(keep(live, () => "checkout/cart"));
  expect(deepEqual(revived.error, live.error)).toBe(true);
  expect(deepEqual(revived.url, new URL("app://b"))).toBe(false);
});

test("fromJson leaves the newer tags alone, as stored data may have such keys", () => {
  expect(fromJson({ $url: "text" })).toEqual({ $url: "text" });
});

test("a patch gives the next value, with its order of keys", () => {
  const key = fc.constantFrom("a", "b", "c", "1", "0", "__proto__");
  const long = fc.string().map((text) => `${"x".repeat(70)}${text}y`);
  const value = fc.anything({ key, values: [fc.nat(2), long, fc.constant(null)], maxDepth: 3, maxKeys: 14 });
  const list = fc.array(fc.nat(3), { maxLength: 40, size: "max" });
  const object = fc.dictionary(key, fc.nat(1));
  const leadsThere = ([old, next]) => {
    const patched = applyPatch(stored(old), stored(patchBetween(stored(old), stored(next))));
    expect(JSON.stringify(patched)).toBe(JSON.stringify(next));
  };
  const pairs = fc.oneof(...[value, list, object, long].map((each) => fc.tuple(each, each)));
  fc.assert(fc.property(pairs, leadsThere), { seed: 1, numRuns: 3000 });
});

test.each([
  ["a push", (context) => context.list.push({ id: -1 })],
  ["a sliding window", (context) => context.list.push(context.list.shift())],
  ["two edits", (context) => [context.list[5].id--, context.list.splice(900, 1)]],
  ["a longer text", (context) => Object.assign(context, { text: `${context.text} more` })],
  ["a new first key", (context) => Object.assign(context, { byId: { first: 0, ...context.byId } })],
  ["a Map's entry", (context) => context.map.delete("k7")],
])("%s costs what changed, and the rest is shared", (_, change) => {
  const list = Array.from({ length: 1000 }, (_, id) => ({ id }));
  const pairs = list.map(({ id }) => [`k${id}`, id]);
  const context = { list, text: "word ".repeat(1000), byId: Object.fromEntries(pairs), map: new Map(pairs), rest: {} };
  const before = keep(context);
  change(context);
  const patch = patchBetween(before, keep(context));
  expect(JSON.stringify(patch).length).toBeLessThan(70);
  const memo = new WeakMap();
  const after = revive(applyPatch(before, patch), memo);
  expect(after).toEqual(context);
  expect(after.rest).toBe(revive(before, memo).rest);
});

/** Every object that the value holds, itself first. */
function objectsIn(value, found = new Set<object>()) {
  if (typeof value !== "object" || value === null || found.has(value)) return found;
  found.add(value);
  const fields = Object.values(Object.getOwnPropertyDescriptors(value)).map((field) => field.value);
  const items = value instanceof Map || value instanceof Set ? [...value.keys(), ...value.values()] : [];
  for (const inner of [...fields, ...items]) objectsIn(inner, found);
  return found;
}

const FRESH = [
  ...[0, -0, Number.NaN, 1.5, "a", "1", null, undefined, 1n, Math.max].map((scalar) => () => scalar),
  () => ({ a: 1, b: { c: 2 } }),
  () => ({ $date: 1 }),
  () => Array.from({ length: 30 }, (_, id) => ({ id })),
  () => [["a", 1]],
  () => new Map<unknown, unknown>(Object.entries({ a: 1, b: {} })),
  () => new Set([1, {}]),
  () => new Date(0),
  () => new Money(),
  () => new NotFound("x"),
  () => new Uint8Array(2),
  () => new URL("app://a"),
];

function changeInPlace(target, value, n) {
  const key = ["a", "b", "c", "0", "id", "constructor"][n % 6];
  const oneOf = (...changes) => changes[(n >> 3) % changes.length]();
  if (target instanceof Date) return target.setTime(n);
  if (target instanceof URL) return Object.assign(target, { search: n });
  if (target instanceof Uint8Array) return target.fill(n);
  if (target instanceof Set) return target.delete(value) || target.add(value);
  if (target instanceof Map) return n % 2 ? target.set(key, value) : target.delete("a");
  if (Array.isArray(target)) {
    return oneOf(
      () => target.splice(n % 30, n % 3, value),
      () => target.splice(n % 5, n % 20),
      () => target.reverse(),
    );
  }
  const define = (field) => Object.defineProperty(target, key, { ...field, enumerable: true, configurable: true });
  return oneOf(
    () => define({ value }),
    () => delete target[key] && define({ value }),
    () => delete target[key],
    () => Object.hasOwn(target, key) || define({ get: () => expect.unreachable() }),
    () => Object.setPrototypeOf(target, n % 2 ? Money.prototype : Object.prototype),
  );
}

test("a series keeps each value as it would be kept alone, whatever was changed in place, moved or shared", () => {
  const step = fc.tuple(...Array.from({ length: 4 }, () => fc.noBias(fc.nat(9999))));
  const keepsUp = (steps) => {
    const series = new KeptSeries();
    let context = { list: FRESH[12](), map: FRESH[14](), others: FRESH.map((make) => make()) };
    let before = series.keep(context);
    for (const [where, what, how, copies] of steps) {
      const [earlier, text] = [context, JSON.stringify(before)];
      if (copies % 2) context = { list: Array.from(context.list), map: new Map(context.map), others: context.others };
      const objects = [...objectsIn(context)].slice(1);
      const value = what % 4 ? FRESH[what % FRESH.length]() : objects[what % objects.length];
      changeInPlace(objects[where % (copies % 3 ? objects.length : 1)], value, how);
      const kept = series.keep(context);
      expect(JSON.stringify(kept)).toBe(JSON.stringify(keep(context)));
      expect(series.hasEarlierChanged()).toBe(JSON.stringify(keep(earlier)) !== text);
      expect(JSON.stringify(before)).toBe(text);
      before = kept;
    }
  };
  fc.assert(fc.property(fc.array(step, { minLength: 25, maxLength: 25 }), keepsUp), { seed: 1, numRuns: 100 });
});

test.each([
  ["added to", (list) => [...list, {}]],
  ["added to at the front", (list) => [{}, ...list]],
  ["edited", (list) => list.map((item, index) => (index === 500 ? {} : item))],
  ["filtered", (list) => list.filter((_, index) => index % 100 > 29)],
  ["reversed", (list) => list.toReversed()],
])("a list that is %s shares its items with the copy before", (_, change) => {
  const series = new KeptSeries();
  const list = Array.from({ length: 1000 }, (_, id) => ({ id, at: new Date(id), tags: new Map([["a", [id]]]) }));
  const before = new Set(series.keep(list) as unknown[]);
  const after = series.keep(change(list)) as unknown[];
  expect(after.filter((item) => !before.has(item)).length).toBeLessThan(10);
});

test("a series holds to the limits as a value grows past them and shrinks again", () => {
  const series = new KeptSeries();
  const text = { text: "x".repeat(16 * 600_000) };
  const { proxy, revoke } = Proxy.revocable({ a: 1 }, {});
  const context = { texts: [text], money: Object.assign(new Money(), { all: [] }), inner: { proxy } };
  const { texts, money } = context;
  const changes = [
    () => texts.push(text),
    () => texts.pop(),
    () => money.all.push(...Array(10_000)),
    () => money.all.splice(1),
    revoke,
  ];
  series.keep(context);
  for (const change of changes) {
    change();
    expect(patchBetween(series.keep(context), keep(context))).toEqual([]);
  }
});

test("a proxy that refuses all but its own fields is kept, each time", () => {
  const get = (target, key) => (Object.hasOwn(target, key) ? target[key] : expect.unreachable());
  const context = { env: new Proxy({ port: 80 }, { get }) };
  const series = new KeptSeries();
  expect([series.keep(context), series.keep(context)]).toEqual([{ env: { port: 80 } }, { env: { port: 80 } }]);
});
