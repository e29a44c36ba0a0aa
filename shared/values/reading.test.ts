import { expect, test } from "vitest";
import { differingLines, fieldsLine } from "./fields-line.ts";
import { preview } from "./preview.ts";
import { treeOf } from "./tree.ts";
import { wholeValueOf } from "./whole-value.ts";

test("a preview has no JSON escapes", () => {
  expect(preview('Say "hi"\nto C:\\me')).toBe('“Say "hi"↵to C:\\me”');
});

test("a payload's line reads as text, and quotes only what could be mistaken", () => {
  const line = (value) => fieldsLine(value, 200);
  expect(line({ approved: false, feedback: 'Add a "skew" test.\nThanks.' })).toBe(
    'approved: false · feedback: Add a "skew" test.↵Thanks.',
  );
  const values = ["1", 1, "", "a", "a ", "true", true, "null", null, "[]", [], '"a"', "1n", 1n];
  expect(new Set(values.map(line)).size).toBe(values.length);
  expect(line({ text: "x".repeat(5_000_000), next: 1 })).toMatch(/^text: x{100}… · next: 1$/);
});

test("a tree holds the start of a long string, and counts the rest", () => {
  const { children } = treeOf({ short: "a ", lines: "x\n".repeat(20) }, "payload", {});
  expect(children[0].preview).toBe('"a "');
  expect(children[1].prose).toEqual({ text: "x\n".repeat(8).trim(), omitted: 25 });
});

test("a whole value is written out with its texts as text", () => {
  const value = { body: 'A "b"\nc ', list: ["1", 1, []], seen: new Map([["at", new Date(0)]]) };
  value.self = value;
  expect(wholeValueOf(value).text.split("\n")).toEqual([
    "body:",
    '  │ A "b"',
    "  │ c␣",
    "list:",
    '  [0]: "1"',
    "  [1]: 1",
    "  [2]: []",
    "seen: Map",
    "  at: Date(1970-01-01T00:00:00.000Z)",
    "self: the same object, in a cycle",
  ]);
});

test("a line of the fields that differ says when it leaves some out", () => {
  const lineOf = (count) => differingLines(Array(count).fill(1), Array(count).fill(2)).b;
  expect(lineOf(4)).toBe("[0]: 2 · [1]: 2 · [2]: 2 · [3]: 2");
  expect(lineOf(5)).toBe("[0]: 2 · [1]: 2 · [2]: 2 · [3]: 2 · …");
});
