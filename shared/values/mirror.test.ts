import { expect, test } from "vitest";
import { mirrorOf } from "./mirror.ts";

test("a mirror follows a change of order, and shares what stayed the same", () => {
  const value = {
    recent: { a: 1, b: 2 },
    byName: new Map(Object.entries({ a: 1, b: 2 })),
    tags: new Set("ab"),
    rest: [{}],
  };
  const earlier = mirrorOf(value);
  delete value.recent.a;
  value.recent.a = 1;
  value.byName.delete("a");
  value.byName.set("a", 1);
  value.tags.delete("a");
  value.tags.add("a");
  const { recent, byName, tags, rest } = mirrorOf(value, earlier);
  expect([Object.keys(recent), [...byName.keys()], [...tags]].map(String)).toEqual(["b,a", "b,a", "b,a"]);
  expect(rest).toBe(earlier.rest);
});
