import { expect, test } from "vitest";
import { parseBundle } from "../outline/own-code.ts";
import { mayRemember } from "./may-remember.ts";
import { SyntaxTree } from "./syntax-tree.ts";

test.each([
  ["let n = 0; const id = () => ++n;", true],
  ["let n = 0; class Item { id = ++n; }", true],
  ["const seen = new Set(); function note(x) { seen.add(x); }", true],
  ["const last = {}; const note = (x) => Object.assign(last, x);", true],
  ["const cache = {}; const get = (key) => (cache[key] ??= {});", true],
  ["const all = []; const note = (how) => all[how](1);", true],
  ["const all = []; all.push(1); const more = (x) => assign({ all: [...all, x].map(String) });", false],
])("%s: %s", (code, expected) => {
  expect(mayRemember(new SyntaxTree(parseBundle(code)))).toBe(expected);
});
