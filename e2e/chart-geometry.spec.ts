import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import { createMachine } from "xstate";
import { chartOf } from "../shared/machine/chart-of.ts";
import * as crowded from "./machines/crowded.ts";
import * as lintCases from "./machines/lint-cases.ts";
import * as shapes from "./machines/shapes.ts";
import { geometryFaults } from "./support/geometry.ts";
import { foldback, startInspector } from "./support/inspector.ts";
import { copyProject, expectedOf, machineFile, RECORDED, scratchProject } from "./support/projects.ts";
import { randomConfig } from "./support/random-machine.ts";

const RANDOM = Array.from({ length: 16 }, (_, seed) => createMachine(randomConfig(seed)));

const test = base.extend({
  machines: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const inspector = await startInspector(
        scratchProject({
          "shapes.ts": machineFile("shapes.ts"),
          "crowded.ts": machineFile("crowded.ts"),
          // In a Smithers project, every rule of the lint applies.
          ".smithers/notes.txt": "",
          "lint-cases.ts": machineFile("lint-cases.ts"),
          ...Object.fromEntries(RANDOM.map(({ config }, seed) => [`random-${seed}.json`, JSON.stringify(config)])),
        }),
      );
      await use(inspector);
      await inspector.stop();
    },
    { scope: "worker" },
  ],
  /** Opens a machine on the Machines screen, and waits until it is drawn. */
  open: ({ page, machines }, use) =>
    use(async (file, id) => {
      await page.goto(machines.url(`/machines?file=${file}&machine=${id}`));
      await drawn(page, id);
    }),
});

const state = (page, id) => page.locator(`[data-state-id="${id}"]`);
const frame = (page) => page.locator(".chart-frame");
const drawn = (page, id) => page.locator(`.chart-frame[aria-busy="false"] [data-state-id="${id}"]`).waitFor();

/** Moves within the page, which is much quicker than loading it again. */
async function moveTo(page, path, id) {
  await page.evaluate((path) => {
    history.pushState(null, "", path);
    dispatchEvent(new PopStateEvent("popstate"));
  }, path);
  await drawn(page, id);
}

test("every awkward shape keeps the geometry rules", async ({ page, open }) => {
  await open("lint-cases.ts", "several");
  for (const machine of Object.values(shapes)) {
    await moveTo(page, `/machines?file=shapes.ts&machine=${machine.id}`, machine.id);
    expect(await geometryFaults(page, chartOf(machine)), machine.id).toEqual([]);
    await expect(page.getByText("Plain layout")).toHaveCount(0);
  }
});

test("random machines keep the geometry rules", async ({ page, open }) => {
  await open("shapes.ts", "spins");
  for (const [seed, machine] of RANDOM.entries()) {
    await moveTo(page, "/machines?file=shapes.ts&machine=spins", "spins");
    await moveTo(page, `/machines?file=random-${seed}.json`, "m");
    expect(await geometryFaults(page, chartOf(machine)), `seed ${seed}`).toEqual([]);
  }
});

for (const name of RECORDED) {
  test(`the machines of ${name} keep the geometry rules`, async ({ page }) => {
    const project = copyProject(name);
    const inspector = await startInspector(project);
    const runs = new Map(
      Object.entries(expectedOf(name)).flatMap(([run, { machines }]) => Object.keys(machines).map((id) => [id, run])),
    );
    expect(runs.size).toBeGreaterThan(1);
    try {
      for (const [id, run] of runs) {
        const [exported] = await Promise.all([
          foldback(project, ["export", run, "--format", "xstate", "--machine", id]),
          page.goto(inspector.url(`/runs/${run}?machine=${id}`)),
        ]);
        const machine = createMachine(exported.json);
        await drawn(page, machine.id);
        expect(await geometryFaults(page, chartOf(machine)), id).toEqual([]);
      }
    } finally {
      await inspector.stop();
    }
  });
}

test("the geometry check sees a state that is out of place", async ({ page, open }) => {
  await open("shapes.ts", "guardedTwins");
  await state(page, "guardedTwins.b").evaluate((element) => {
    element.style.left = `${element.offsetLeft - 70}px`;
  });
  const faults = (await geometryFaults(page, chartOf(shapes.guardedTwins))).join("\n");
  expect(faults).toContain("overprints guardedTwins.b");
  expect(faults).toContain("does not end at guardedTwins.b");
});

test("the demo is legible as it opens, and scrubbing moves nothing", async ({ page }) => {
  const inspector = await startInspector(copyProject("release-desk"));
  try {
    await page.goto(inspector.url("/runs/launch"));
    await drawn(page, "release");
    await expect(state(page, "release")).toBeInViewport({ ratio: 0.999 });
    const name = state(page, "release.researching").getByRole("button", { name: "researching" });
    const pixels = await name.evaluate((element) => {
      const scale = element.getBoundingClientRect().height / element.offsetHeight;
      return Number.parseFloat(getComputedStyle(element).fontSize) * scale;
    });
    expect(pixels).toBeGreaterThanOrEqual(11);

    const changes = await frame(page).evaluateHandle((element) => {
      const seen = [];
      const attributeFilter = ["style", "d", "aria-busy"];
      const observer = new MutationObserver((records) => seen.push(...records.map((record) => record.attributeName)));
      observer.observe(element, { subtree: true, attributeFilter });
      return seen;
    });
    const kept = await state(page, "release.researching").elementHandle();
    await page.keyboard.press("Home");
    await expect(state(page, "release.researching")).toHaveAttribute("data-active", "true");
    await page.keyboard.press("ArrowRight");
    await expect(state(page, "release.awaitingApproval")).toHaveAttribute("data-active", "true");
    await expect(page.locator("[data-taken]")).toHaveText("RESEARCH_DONE");
    expect(await changes.jsonValue()).toEqual([]);
    expect(await kept.evaluate((element) => element.isConnected)).toBe(true);

    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      expect((await new AxeBuilder({ page }).include(".chart-frame").analyze()).violations).toEqual([]);
    }
  } finally {
    await inspector.stop();
  }
});

test("compared charts collapse, zoom and pan as one", async ({ page }) => {
  const inspector = await startInspector(copyProject("release-desk"));
  try {
    await page.goto(inspector.url("/compare/launch/happy-path"));
    await page.getByRole("button", { name: "Collapse publishing" }).last().click();
    await expect(page.getByRole("button", { name: "Expand publishing" })).toHaveCount(2);
    const places = () =>
      state(page, "release.researching").evaluateAll((elements) =>
        elements.map((element) => {
          const [box, pane] = [element, element.closest(".chart-frame")].map((each) => each.getBoundingClientRect());
          return [box.x - pane.x, box.y - pane.y, box.width].map(Math.round);
        }),
      );
    const [before] = await places();
    await page.keyboard.press("+");
    await expect.poll(async () => (await places())[1][2] / before[2]).toBeCloseTo(1.3, 1);
    const [zoomed] = await places();
    const { x, y } = await frame(page).first().boundingBox();
    await page.mouse.move(x + 200, y + 150);
    await page.mouse.down();
    await page.mouse.move(x + 260, y + 180, { steps: 3 });
    await page.mouse.up();
    const panned = [zoomed[0] + 60, zoomed[1] + 30, zoomed[2]];
    await expect.poll(places).toEqual([panned, panned]);
    await expect(page.locator(".chart-state[data-selected]")).toHaveCount(0);
  } finally {
    await inspector.stop();
  }
});

test("a large machine starts collapsed, and opens and closes by keyboard", async ({ page, open }) => {
  await open("shapes.ts", "threeLevels");
  const states = page.locator("[data-state-id]");
  await expect(states).toHaveCount(1 + 5 + 20);
  await page.getByRole("button", { name: "Expand phase1.stage2" }).press("Enter");
  await expect(states).toHaveCount(1 + 5 + 20 + 4);
  await page.getByRole("button", { name: "Collapse phase1", exact: true }).press("Enter");
  await expect(states).toHaveCount(1 + 5 + 16);
  await page.getByRole("button", { name: "Expand all" }).click();
  await expect(states).toHaveCount(1 + 5 + 20 + 80);
  expect(await geometryFaults(page, chartOf(shapes.threeLevels))).toEqual([]);
});

test("search opens what hides a state and moves to it, and the map shows while zoomed in", async ({ page, open }) => {
  await open("shapes.ts", "threeLevels");
  const map = page.getByRole("img", { name: "Map of the chart" });
  await expect(map).toHaveCount(0);
  for (let step = 0; step < 4; step++) await page.getByRole("button", { name: "Zoom in" }).click();
  await expect(map).toBeVisible();

  await page.getByRole("button", { name: "Find in the chart" }).click();
  await page.keyboard.type("phase4 stage3 step2");
  await page.keyboard.press("Enter");
  const found = state(page, "threeLevels.phase4.stage3.step2");
  await expect(found).toHaveAttribute("data-selected", "true");
  await expect(found).toBeInViewport({ ratio: 0.999 });

  await page.keyboard.press("0");
  await expect(map).toHaveCount(0);
  await expect(state(page, "threeLevels")).toBeInViewport({ ratio: 0.999 });
});

test("findings are drawn with their cycle, and on a collapsed state that hides them", async ({ page, open }) => {
  await open("lint-cases.ts", "parallelCycle");
  await expect(page.locator("[data-lint]")).toHaveAttribute("data-state-id", "parallelCycle.both.left.a");
  await expect(page.locator('.chart-pill[data-emphasis="error"]')).toHaveText([/^FAIL/, /^GO/]);
  expect(await geometryFaults(page, chartOf(lintCases.parallelCycle))).toEqual([]);

  await page.getByRole("button", { name: "Collapse both", exact: true }).click();
  await expect(page.locator("[data-lint]")).toHaveAttribute("data-state-id", "parallelCycle.both");
  await frame(page).getByRole("button", { name: "Finding 1" }).click();
  await expect(state(page, "parallelCycle.both.left.a")).toBeInViewport();
});

test("arrows and open states show their named actions, until the switch hides them", async ({ page, open }) => {
  await open("crowded.ts", "checkout");
  const pills = page.locator("[data-transition-id]");
  const texts = async () => (await pills.allInnerTexts()).map((text) => text.replace(/\s+/g, " ")).sort();
  const always = ["RETRY", "after 10 min", "fraudCheck done [over(max: 5)]"];
  expect(await texts()).toEqual([...always, "payment done / tellShop"]);
  await expect(state(page, "checkout.open")).toContainText("entry / lockCart");
  await expect(state(page, "checkout.open.paying")).toContainText("invoke fraudCheck");
  expect(await geometryFaults(page, chartOf(crowded.checkout))).toEqual([]);

  await page.getByRole("button", { name: "Show actions" }).click();
  await expect.poll(texts).toEqual([...always, "payment done"]);
  await open("crowded.ts", "checkout");
  await expect(frame(page)).not.toContainText("lockCart");
});

test("badges and counts cover no text, and the findings of one rule are one badge and one card", async ({
  page,
  open,
}) => {
  await open("crowded.ts", "flagged");
  const chart = chartOf(crowded.flagged);
  expect(await page.locator(".chart-listed .chart-badge").count()).toBeGreaterThanOrEqual(2 * 14);
  expect(await geometryFaults(page, chart)).toEqual([]);

  const numbers = await state(page, "flagged.a").locator("> .chart-title .chart-badge").allTextContents();
  expect(numbers.length).toBeGreaterThan(1);
  expect(numbers).toEqual([...new Set(numbers)]);
  const card = page.getByRole("listitem").filter({ hasText: "GUARD_NOT_IMPLEMENTED" });
  await expect(card).toContainText("×16");
  await card.getByRole("button", { name: "Show 13 more" }).click();
  await expect(card.locator(".finding-item")).toHaveCount(16);

  await page.getByRole("button", { name: "Coverage" }).click();
  await expect(page.locator(".chart-listed .chart-chip")).toHaveCount(14);
  await expect.poll(() => geometryFaults(page, chart)).toEqual([]);
});

test("the geometry check sees a badge over text", async ({ page, open }) => {
  await open("crowded.ts", "flagged");
  await page.addStyleTag({ content: ".chart-pill > .chart-badges { right: 40px }" });
  expect((await geometryFaults(page, chartOf(crowded.flagged))).join("\n")).toContain("a badge covers the text of");
});

test("markup in a description stays text", async ({ page, open }) => {
  await open("shapes.ts", "awkwardText");
  await expect(frame(page)).toContainText("<img src=x> stays text");
  await expect(frame(page).locator("img")).toHaveCount(0);
});

const BROKEN_ENGINES = {
  throws: "onmessage = ({ data }) => postMessage({ id: data.id, error: { message: 'no' } })",
  "never answers": "onmessage = () => {}",
};

for (const [fault, body] of Object.entries(BROKEN_ENGINES)) {
  test(`if ELK ${fault}, a plain layout keeps the geometry rules`, async ({ page, context, open }) => {
    await context.route("**/elk-worker*", async (route) => route.fulfill({ response: await route.fetch(), body }));
    await open("shapes.ts", "regions");
    await expect(page.getByText("Plain layout")).toBeVisible();
    expect(await geometryFaults(page, chartOf(shapes.regions))).toEqual([]);
  });
}

test("the plain layout gives way when a slow ELK answers", async ({ page, context, open }) => {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await context.route("**/elk-worker*", (route) => released.then(() => route.continue()));
  await open("shapes.ts", "regions");
  await expect(page.getByText("Plain layout, until the layout engine answers.")).toBeVisible();
  release();
  await expect(page.getByText("Plain layout")).toHaveCount(0);
  expect(await geometryFaults(page, chartOf(shapes.regions))).toEqual([]);
});
