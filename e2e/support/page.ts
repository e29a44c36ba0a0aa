import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base, expect } from "@playwright/test";
import { foldback, startInspector } from "./inspector.ts";

export { expect };

/** `serve(project)` starts an inspector that lasts for the test. An error in the page fails the test. */
export const test = base.extend({
  serve: async ({ page }, use) => {
    const servers = [];
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await use(async (...args) => {
      servers.push(await startInspector(...args));
      return servers.at(-1);
    });
    await Promise.all(servers.map((server) => server.stop()));
    expect(errors).toEqual([]);
  },
});

export const timeline = (page) => page.getByRole("slider", { name: "Timeline" });
export const details = (page) => page.getByRole("complementary", { name: "Details" });
export const banner = (page) => page.getByRole("region", { name: "Why" });
export const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
export const atRow = (page, seq) => expect(timeline(page)).toHaveAttribute("aria-valuenow", String(seq));

/** The ids of the states that a state value has active. */
function idsOf(root, value) {
  if (typeof value === "string") return [root, `${root}.${value}`];
  return [root, ...Object.entries(value).flatMap(([key, inner]) => idsOf(`${root}.${key}`, inner))];
}

export function expectLit(within, root, value) {
  const lit = () =>
    within.locator('[data-active="true"]').evaluateAll((all) => all.map((each) => each.dataset.stateId).sort());
  return expect.poll(lit).toEqual(idsOf(root, value).sort());
}

/** Exports a run as HTML, and opens the file. */
export async function openExport(page, project, run, fragment = "") {
  const file = join(project, "export.html");
  await foldback(project, ["export", run, "--format", "html", "--out", file]);
  await page.goto(pathToFileURL(file).href + fragment);
}
