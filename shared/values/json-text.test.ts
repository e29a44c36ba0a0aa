import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonMistakeIn, jsonTreeOf, lineAndColumnAt } from "./json-text.ts";

function parses(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

test("finds a mistake exactly where JSON.parse refuses", () => {
  const pieces = [..."{}[],:\"\\ \n\t\u00a0\ufeff-+.0e1u/'", '"a"', "true", "null", "\\u12", "1.5"];
  const damaged = fc
    .tuple(fc.json({ maxDepth: 2 }), fc.nat(), fc.nat(2), fc.array(fc.constantFrom(...pieces), { maxLength: 2 }))
    .map(([text, at, cut, added]) => [...text].toSpliced(at % text.length, cut, ...added).join(""));
  fc.assert(
    fc.property(damaged, (text) => (jsonMistakeIn(text) === undefined) === parses(text)),
    { seed: 1, numRuns: 3000 },
  );
});

test.each([
  ['[\n{"a": 1},\n{"a" 2}]', 3, 6, "a colon is needed here"],
  ["{a: 1}", 1, 2, "a key in double quotes is needed here"],
  ['{"a": yes}', 1, 7, "a value is needed here"],
  ["[1 2]", 1, 4, "a comma or ] is needed here"],
  ["[1,\n]", 1, 3, "JSON allows no comma after the last item"],
  ['["a\nb"]', 1, 4, "a string has an unknown escape, or a raw line break or tab"],
  ['["a', 1, 4, "the file ends too early"],
])("%j has its mistake at %i:%i", (text, line, column, cause) => {
  expect(jsonMistakeIn(text)).toEqual({ code: "JSON_INVALID", line, column, cause });
});

test("a repeated key is a mistake only on request", () => {
  expect(jsonMistakeIn('{"a":1,"a":2}')).toBeUndefined();
  expect(jsonMistakeIn('{"a":{"a":1},"a":2}', { uniqueKeys: true })).toMatchObject({ column: 14 });
});

test("deep nesting is refused before the stack runs out", () => {
  expect(jsonMistakeIn("[".repeat(100_000))).toMatchObject({ code: "LIMIT_EXCEEDED", column: 502 });
});

test("the tree says where each value is", () => {
  const text = '{\r\n  "list": [\r\n    7\r\n  ]\r\n}';
  const [, list] = jsonTreeOf(text).children[0].children;
  expect(lineAndColumnAt(text, list.children[0].offset)).toEqual({ line: 3, column: 5 });
});
