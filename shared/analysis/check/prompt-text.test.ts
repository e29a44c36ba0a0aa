import { expect, test } from "vitest";
import { INERT_CLOSE, INERT_OPEN } from "../../values/inert-mark.ts";
import { fits } from "../../values/pattern.ts";
import { changedWords, filledFrom, knownParts, newHole } from "./prompt-text.ts";

const branch = `${INERT_OPEN}execSync()${INERT_CLOSE}`;

test("an inert value stands for any text, and the words around it still count", () => {
  const recorded = "Merge the branch fix/upload into main.";
  expect(fits(knownParts(`Merge the branch ${branch} into main.`), recorded)).toBe(true);
  const edited = knownParts(`Merge the branch ${branch} into main. Be quick.`);
  expect(fits(edited, recorded)).toBe(false);
  expect(filledFrom(recorded, edited)).toBe(`${recorded} Be quick.`);
});

test("an excerpt has the changed words and a few around them", () => {
  const around = (word) => `${"a ".repeat(50)}${word}\n${"z ".repeat(50)}`;
  expect(changedWords(around("old"), around("new"))).toEqual({
    before: "…a a a a a old z z z z z…",
    after: "…a a a a a new z z z z z…",
  });
});

test("only a word for a missing value that is new counts as one", () => {
  expect(newHole("Avoid undefined behaviour.", "Please avoid undefined behaviour.")).toBeUndefined();
  expect(newHole("Spend 5.", "Spend NaN.")).toBe("NaN");
});
