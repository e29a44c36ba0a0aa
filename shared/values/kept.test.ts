import { Socket } from "node:net";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createActor, createMachine } from "xstate";
import { deepEqual } from "./equal.ts";
import { fromJson, toJson } from "./json.ts";
import { ActorLink, isLookalike, keep, revive, Unkept } from "./kept.ts";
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
