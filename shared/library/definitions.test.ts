import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createMachine } from "xstate";
import * as lintCases from "../../e2e/machines/lint-cases.ts";
import * as shapes from "../../e2e/machines/shapes.ts";
import { outlineOfJson } from "../../server/bundler/outline/outline.ts";
import { defineFold } from "../fold/define-fold.ts";
import { chartOf } from "../machine/chart-of.ts";
import { Locator } from "../machine/locate/locator.ts";
import { readDefinition, readJsonDefinition } from "./definitions.ts";

const deskText = readFileSync("e2e/machines/support-desk.solmyr.json", "utf8");
const desk = JSON.parse(deskText);
const { lookingUp } = desk.workflow.machine.states;
const lineOf = (text, needle) => text.split("\n").findIndex((line) => line.includes(needle)) + 1;
const locatorOf = (text) => new Locator(outlineOfJson(text, "desk.json"), "desk.json");
const keysOf = ({ fold }) => chartOf(fold.machine).states.map(({ key }) => key);

function failure(text) {
  try {
    readJsonDefinition(text, "m");
  } catch (error) {
    return error;
  }
}

describe("Solmyr", () => {
  test.each([
    ["container", desk],
    ["workflow", desk.workflow],
    ["machine", desk.workflow.machine],
    ["State", lookingUp],
  ])("a %s is read, and its tool's arrow is placed", (form, value) => {
    const text = JSON.stringify(value, null, 2);
    const definition = readJsonDefinition(text, "desk");
    expect(keysOf(readDefinition(value, "desk"))).toEqual(keysOf(definition));
    expect(definition.findings.filter(({ severity }) => severity === "error")).toEqual([]);
    const { key } = chartOf(definition.fold.machine).states.find(({ tool }) => tool === "findOrder");
    expect(key).toBe(form === "State" ? "desk" : "lookingUp");
    const place = (...path) => locatorOf(text).place(definition.fold.machine, ["states", key, ...path]).line;
    expect(place("on", "solmyr.error.findOrder", 0)).toBe(lineOf(text, '"onError"'));
    expect(place("meta", "smithersTaskId")).toBe(lineOf(text, '"invoke"'));
  });

  test("the undefined guards that the start may meet are known", () => {
    const always = (guard, target) => ({ always: [{ guard, target }] });
    const states = {
      a: always("vip", "b"),
      b: always("known", "c"),
      c: always("rich", "d"),
      d: { on: { GO: "e" } },
      e: always("late", "a"),
    };
    const workflow = { guards: { known: "true" }, machine: { initial: "a", states } };
    expect(readJsonDefinition(JSON.stringify({ workflow }), "w").firstGuards).toEqual(["vip", "rich"]);
  });

  test.each([
    ["context.a >", "it ends too soon"],
    ["context.a[0", "it ends too soon"],
    ["context.a,", "it ends too soon"],
    ["context.a]", "Unexpected token ']'"],
    ["context.a > > 1", "Unexpected token '>'"],
  ])("the guard %s is blamed on what was written", (g, reason) => {
    const workflow = {
      guards: { g },
      machine: { initial: "a", states: { a: { on: { GO: { guard: "g", target: "a" } } } } },
    };
    const { findings } = readJsonDefinition(JSON.stringify({ workflow }), "w");
    expect(findings.find(({ code }) => code === "SOLMYR_GUARD_INVALID").message).toContain(`can't be read: ${reason}.`);
  });

  test("a lone State's targets are drawn, with a warning on each arrow", () => {
    const definition = readDefinition(lookingUp, "lookUp");
    expect(keysOf(definition)).toEqual(["lookUp", "lookUp", "helping", "greeting"]);
    expect(definition.findings.map(({ severity, transition }) => [severity, transition])).toEqual(
      chartOf(definition.fold.machine).transitions.map(({ id }) => ["warning", id]),
    );
  });

  test.each([
    [
      '"target": "askingManager" }\n              ]',
      '"target": "closed" }]',
      "SOLMYR_TARGET_UNDEFINED",
      "helping.deciding",
      '"closed" }]',
    ],
    ['"initial": "listening",', "", "SOLMYR_INITIAL_MISSING", "helping", '"helping": {'],
    ["<= 50", "<= ", "SOLMYR_GUARD_INVALID", "helping.deciding", '"guards"'],
    ['"description": "Fetch the order.",', '"description": 5,', "SOLMYR_FIELD_INVALID", "lookingUp", ": 5,"],
  ])("a change to %s is a finding on its state and line", (from, to, code, state, needle) => {
    const text = deskText.replace(from, to);
    const { fold, findings } = readJsonDefinition(text, "desk");
    expect(findings).toMatchObject([{ code, state: `desk.${state}` }]);
    expect([null, ...chartOf(fold.machine).transitions.map(({ id }) => id)]).toContain(findings[0].transition);
    const { line, excerpt } = locatorOf(text).place(fold.machine, findings[0].place);
    expect(line).toBe(lineOf(text, needle));
    expect(excerpt.lines.join()).not.toContain("example-secret");
  });

  test("nothing else in a module is taken for it", () => {
    const machines = Object.values({ ...lintCases, ...shapes });
    const others = [
      ...machines.flatMap((machine) => [machine, machine.config, { machine }, { machine: machine.config }]),
      defineFold(createMachine({}), { id: "m" }),
      ...[null, "text", [], {}, { description: "A tool." }, { meta: { ai: true } }, { workflow: "release" }],
      { description: "Lights.", on: { monday: true } },
      { states: { CA: { description: "California" } } },
      { initial: "a", states: { a: { description: "A.", meta: { ai: true }, type: "final" } } },
    ];
    expect(others.filter((value) => readDefinition(value, "m"))).toEqual([]);
  });
});

describe("XState JSON", () => {
  const config = {
    id: "Order flow",
    context: { tries: 0 },
    initial: "Paying",
    states: {
      Paying: {
        entry: [{ type: "notify", params: { to: "shop" } }],
        invoke: { id: "pay", src: "charge", input: {}, onDone: [{ target: "Paid", guard: { type: "settled" } }] },
        after: { timeout: { target: "#Order flow.Paid" } },
      },
      Paid: { type: "final" },
    },
  };
  const text = JSON.stringify(config, null, 2);

  test("is read with nothing implemented", () => {
    const { fold, findings, nextRows } = readJsonDefinition(text, "order");
    expect([fold.id, fold.events, findings, nextRows]).toEqual(["Order flow", undefined, [], undefined]);
    expect(fold.machine.config).toEqual(config);
    expect(readJsonDefinition('{"initial":"a","states":{"a":{}}}', "order").fold.machine.id).toBe("order");
  });

  test.each([
    ['"target": "Paid"', '"target": "Payed"', "'Payed' does not exist", '"Payed"'],
    ['"initial": "Paying"', '"initial": "Nope"', '"Nope" not found', '"Nope"'],
    ['"guard"', '"cond"', 'rename it to "guard"', '"cond"'],
    ['"final"', '"finl"', "states.Paid.type must be one of", '"finl"'],
  ])("with %s as %s is refused at its line", (from, to, says, needle) => {
    const changed = text.replace(from, to);
    const { code, message, details } = failure(changed);
    expect([code, details.line]).toEqual(["XSTATE_CONFIG_INVALID", lineOf(changed, needle)]);
    expect(message).toContain(says);
  });

  test("takes null for a field that isn't there", () => {
    const a = { description: null, invoke: null, always: null, on: { GO: { target: null, guard: null } } };
    const { fold } = readJsonDefinition(JSON.stringify({ id: null, initial: "a", states: { a } }), "m");
    expect(fold.machine.config).toEqual({ id: "m", initial: "a", states: { a: { on: { GO: {} } } } });
  });

  test.each(["[]", "3", '{"name":"package"}'])("%s is no machine", (other) => {
    expect(failure(other).code).toBe("NO_MACHINE");
  });
});

describe("bad JSON", () => {
  test.each([
    ["", 1, 1, "empty"],
    ['{\r\n  "a": 1,\r\n}', 2, 9, "no comma after the last"],
    ['{\n  // note\n  "a": 1}', 2, 3, "no comments"],
    ["{'a': 1}", 1, 2, "double quotes"],
    ['{"a": 1 "b": 2}', 1, 9, "a comma or }"],
    ['{"a": 1,\n "a": 2}', 2, 2, "twice"],
    ['{"a": "C:\\dir"}', 1, 10, "escape"],
    ['{"a": [', 1, 8, "ends too early"],
    ["```json\n{}\n```", 1, 1, "Markdown fence"],
    ['{"a": NaN}', 1, 7, "no NaN"],
    ["{}{}", 1, 3, "more after the end"],
  ])("%j is refused at %i:%i", (text, line, column, says) => {
    expect(failure(text)).toMatchObject({ code: "JSON_INVALID", details: { line, column } });
    expect(failure(text).message).toContain(says);
  });

  test("is refused exactly when JSON.parse refuses it, and never quoted", () => {
    for (let at = 0; at < 700; at++) {
      const text = deskText.slice(0, at) + deskText.slice(at + 1);
      const error = failure(text);
      const parse = expect(() => JSON.parse(text));
      (error?.code === "JSON_INVALID" ? parse : parse.not).toThrow();
      expect(error?.message ?? "").not.toMatch(/secret|shown/);
    }
  });
});
