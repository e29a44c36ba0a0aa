import { foldback } from "./support/inspector.ts";
import { banner, expect, expectLit, test } from "./support/page.ts";
import { scratchProject } from "./support/projects.ts";

test("without shared memory the page works, and names code that never ends", async ({ page, serve }) => {
  const project = scratchProject({
    "hangs.json": JSON.stringify([{ type: "GO" }, { type: "HANG" }]),
    "hangs.ts": `import { createMachine } from "xstate";
      const HANG = { guard: () => { for (;;); } };
      export default createMachine({ id: "hangs", initial: "a", states: { a: { on: { GO: "b" } }, b: { on: { HANG } } } });`,
  });
  await foldback(project, ["import", "hangs.json", "--workflow", "hangs.ts"]);
  await page.addInitScript(() => delete globalThis.SharedArrayBuffer);
  await page.goto((await serve(project)).url("/runs/hangs"));
  await expect(banner(page)).toContainText("at seq 1 in the guard of hangs.b: it did not return", { timeout: 45_000 });
  await page.keyboard.press("ArrowLeft");
  await expectLit(page, "hangs", "b");
  expect(await page.evaluate(() => typeof SharedArrayBuffer)).toBe("undefined");
});
