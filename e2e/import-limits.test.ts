import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIMITS } from "../shared/values/limits.ts";
import { foldback } from "./support/inspector.ts";
import { scratchProject } from "./support/projects.ts";

const EVENT = '{"type":"A"}';
const TOO_MANY = LIMITS.rowsPerRun + 100;

test.each([
  ["too many lines", () => `${EVENT}\n`.repeat(TOO_MANY), /a length of 2,000,\d+ rows is past/],
  ["too long a list", () => `[${`${EVENT},`.repeat(TOO_MANY)}${EVENT}]`, /a length of 2,000,\d+ rows is past/],
  ["too large an event", () => `[${EVENT},{"type":"B","text":"${"x".repeat(70 * 2 ** 20)}"}]`, /a payload of 71 MB/],
])("a file with %s is refused under a small heap", async (_, text, message) => {
  const project = scratchProject({ "events.json": text() });
  const { code, stderr } = await foldback(project, ["import", "events.json"], {
    NODE_OPTIONS: "--max-old-space-size=64",
  });
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(existsSync(join(project, ".foldback"))).toBe(false);
});
