import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { keyName } from "../web/state/key-name.ts";
import { manualKeys } from "./support/manual-keys.ts";
import { REPOSITORY } from "./support/projects.ts";

test("the manual has every key that the page binds, under the title that `?` gives it, and no other", () => {
  const web = join(REPOSITORY, "web");
  const files = readdirSync(web, { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  const source = files.map((name) => readFileSync(join(web, name), "utf8")).join("\n");
  const bound = Array.from(source.matchAll(/title: "(.+?)",\s+keys: (\[".+?"\])/g), ([, title, keys]) => {
    return `${JSON.parse(keys).map(keyName).join(" ")}: ${title}`;
  });
  // A title that is worked out could not be held to the manual.
  expect(bound).toHaveLength(source.match(/\bkeys: \[/g).length);
  expect(manualKeys().sort()).toEqual([...new Set(bound)].sort());
});
