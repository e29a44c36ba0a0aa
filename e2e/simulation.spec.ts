import { atRow, button, expect, expectLit, test } from "./support/page.ts";
import { editFile, machineFile, scratchProject } from "./support/projects.ts";

const LOCKER = `import { createMachine } from "xstate";
export const locker = createMachine({
  id: "locker",
  initial: "waking",
  states: {
    waking: { always: [{ guard: "wasLeftOpen", target: "open" }, { target: "shut" }] },
    shut: {
      initial: "asking",
      states: {
        asking: { on: { CODE: { guard: ({ event: { digits } }) => digits.length === 2, target: "given" } } },
        given: { type: "final" },
      },
      onDone: [{ guard: "codeFits", target: "open" }, { target: "jammed" }],
    },
    open: {},
    jammed: {},
  },
});`;
const LAMP = `import { createMachine } from "xstate";
export const lamp = createMachine({ id: "lamp", initial: "off", states: { off: { on: { FLIP: "on" } }, on: {} } });
`;

const answer = (page, guard, word) => button(page.getByRole("group", { name: guard }), word).click();
const move = (page, name) => button(page.locator(".moves"), name).click();
const openMachines = async (page, serve, project, file) =>
  page.goto((await serve(project)).url(`/machines?file=${file}`));

test("guards are answered at the start and on onDone, and a move that fails is not saved", async ({ page, serve }) => {
  await openMachines(page, serve, scratchProject({ "locker.ts": LOCKER }), "locker.ts");
  await button(page, "Simulate").click();
  await answer(page, "wasLeftOpen", "No");
  await button(page, "Start").click();
  await expectLit(page, "locker", { shut: "asking" });

  await move(page, "CODE");
  const payload = page.getByRole("textbox", { name: "Payload" });
  await expect(payload).toHaveValue(/^\{\s+"digits": ""\s+\}$/);
  await payload.fill("{}");
  await button(page, "Send").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Nothing was saved");
  await payload.fill('{ "digits": "42" }');
  await answer(page, "codeFits", "No");
  await button(page, "Send").click();
  await expectLit(page, "locker", "jammed");
  await atRow(page, 0);
});

test("a Solmyr workflow asks about the guard that its start meets", async ({ page, serve }) => {
  const states = {
    sorting: { always: [{ guard: "isVip", target: "lounge" }, { target: "queue" }] },
    lounge: {},
    queue: {},
  };
  const project = scratchProject({
    "door.json": JSON.stringify({ workflow: { machine: { initial: "sorting", states } } }),
  });
  await openMachines(page, serve, project, "door.json");
  await button(page, "Simulate").click();
  await answer(page, "isVip", "Yes");
  await button(page, "Start").click();
  await expectLit(page, "door", "lounge");
});

test("a double click makes one simulation, which outlives its machine's id", async ({ page, serve }) => {
  const project = scratchProject({ "lamp.ts": LAMP });
  await openMachines(page, serve, project, "lamp.ts");
  const started = [];
  page.on("request", (request) => request.url().endsWith("/simulation") && started.push(request));
  await button(page, "Simulate").dblclick();
  await move(page, "FLIP");
  await expectLit(page, "lamp", "on");
  expect(started).toHaveLength(1);

  editFile(project, "lamp.ts", 'id: "lamp"', 'id: "light"');
  await expectLit(page, "light", "on");
  await expect(page.getByText('It was made with "lamp"')).toBeVisible();

  editFile(project, "lamp.ts", "export const", 'export const fan = createMachine({ id: "fan" });\nexport const');
  await expect(page.getByText('lamp.ts has no machine "lamp"').last()).toBeVisible();
  await button(page, "It is now light").click();
  await expectLit(page, "light", "on");
});

test("a child machine's chart is a click away, on the Machines screen and in a run", async ({ page, serve }) => {
  await openMachines(page, serve, scratchProject({ "shop.ts": machineFile("crowded.ts") }), "shop.ts&machine=checkout");
  const state = (id) => page.locator(`[data-state-id="${id}"]`);
  const trail = page.getByRole("navigation", { name: "Parent machines" });
  await button(page, "Show the chart of payment").click();
  await button(page, "charging").click();
  await expect(page.getByRole("region", { name: "Definition" })).toContainText("shop.ts:8");
  await button(page, "Show the chart of receipt").click();
  await expect(state("receipt.printing")).toBeVisible();
  await button(trail, "payment").click();
  await expect(state("payment.paid")).toBeVisible();
  await button(trail, "← checkout").click();
  await expect(state("checkout.closed")).toBeVisible();

  await button(page, "Simulate").click();
  await expectLit(page, "checkout", { open: "paying" });
  await button(page, "Show the chart of survey").click();
  await expect(state("receipt.printing")).toBeVisible();
  await button(trail, "← checkout").click();
  await expectLit(page, "checkout", { open: "paying" });
});
