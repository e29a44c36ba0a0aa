import { expect, test, vi } from "vitest";
import { confine } from "./confine.ts";

vi.mock("node:path", async (original) => (await original()).win32);
vi.mock("node:fs", () => ({ existsSync: (path) => path.startsWith("C:"), realpathSync: (path) => path }));

test("on Windows, a drive that doesn't exist ends the search for links", () => {
  expect(confine("C:\\project", "Z:\\notes\\a.txt")).toBeUndefined();
  expect(confine("Z:\\project", "notes\\a.txt")).toBe("Z:\\project\\notes\\a.txt");
});
