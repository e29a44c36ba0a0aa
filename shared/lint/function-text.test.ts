// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are source text.
import { expect, test } from "vitest";
import { readsOf, returnedKeys } from "./function-text.ts";

test.each([
  ["({ spawn }) => spawn(work)", ["spawn"]],
  ["({spawn:s,context:c})=>s(c.x)", ["spawn", "context"]],
  ["a=>a.spawn(w)", ["spawn"]],
  ['function (args, params) { return args?.spawn(args["event"], params.x) }', ["spawn", "event"]],
  ["ref(args) { const { self: { id }, spawn } = args; return spawn(id) }", ["self", "spawn"]],
  ["({ context, ...rest }) => rest.spawn(context)", ["context", "spawn"]],
  ["({ spawn }) => `${`}`}${spawn(w).id}`", ["spawn"]],
  ["({ spawn, event }) => event.a / 2 + spawn(w) / 3", ["spawn", "event"]],
  ["({ spawn, event }) => /['\"/]/.test(event) && spawn(w)", ["spawn", "event"]],
  ["({ spawn }) => list.map((item) => spawn(item))", ["spawn"]],
  ["({ spawn }) => 1", []],
  ["({ spawn }) => ({ spawn: 'spawn()', b: `spawn`, c: /spawn/, d: x.spawn }) // spawn()", []],
  ["({ /* spawn, */ context }) => context.spawn(spawn)", ["context"]],
  ["({ context: { spawn } }) => spawn", ["context"]],
  ["({ event: spawn }) => spawn.x", ["event"]],
  ["(_, { spawn }) => spawn()", []],
  ["e=>e.context.foes.map(e=>e.spawn())", ["context"]],
  ["() => spawn('ls')", []],
])("%s reads %j", (code, keys) => {
  expect(readsOf(code)).toEqual({ keys: new Set(keys), more: false });
});

test.each([
  "(c) => idOf(c)",
  "(c) => c[key]",
  "({ [key]: x }) => x",
  "(...all) => all[0].n",
  "function () { return arguments[0].n }",
  String(((c) => c.n).bind(null)),
])("%s may read anything", (code) => {
  expect(readsOf(code).more).toBe(true);
});

test.each([
  ["({ context }) => ({ a: f(1, { b: 2 }), 'c': 3, d })", ["a", "c", "d"]],
  ["function (x) { return { a: 1 }; }", ["a"]],
  ["(x) => { return { a: 1 } }", ["a"]],
  ["({ event }) => ({ ...event.patch })", null],
  ["({ event }) => ({ [event.key]: 1 })", null],
  ["(x) => ({ a: { n: 1 } })[x.key]", null],
  ["(x) => { if (x) return { b: 1 }; return { a: 1 } }", null],
])("%s returns the keys %j", (code, keys) => {
  expect(returnedKeys(code)).toEqual(keys);
});
