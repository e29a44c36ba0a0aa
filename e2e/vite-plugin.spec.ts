import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { foldback } from "./support/inspector.ts";
import { button, expect, test } from "./support/page.ts";
import { editFile, REPOSITORY, scratchFolder, writeFiles } from "./support/projects.ts";
import { linkPackages, storedRuns } from "./support/recorded-runs.ts";

const VITE = join(REPOSITORY, "node_modules/vite/bin/vite.js");
const PACKAGES = ["foldback", "xstate", "@xstate/react", "react", "react-dom", "@vitejs/plugin-react"];

function copyExample() {
  const root = join(scratchFolder(), "checkout");
  const filter = (path) => !/checkout.(node_modules|\.foldback|dist)$/.test(path);
  cpSync(join(REPOSITORY, "examples/checkout"), root, { recursive: true, filter });
  return linkPackages(root, ...PACKAGES);
}

let vite;
test.afterEach(() => vite?.kill());

async function startVite(root, ...args) {
  const options = { cwd: root, env: { ...process.env, NO_COLOR: "1" }, stdio: ["pipe", "pipe", "inherit"] };
  vite = spawn(process.execPath, [VITE, "--host", "127.0.0.1", ...args], options);
  let output = "";
  createInterface(vite.stdout).on("line", (line) => {
    output += `${line}\n`;
  });
  await expect.poll(() => output, { timeout: 60_000 }).toMatch(/Local:[\s\S]*npx foldback\n/);
  return output.match(/http\S+/)[0];
}

const expectStatuses = (root, ...statuses) =>
  expect.poll(() => storedRuns(root).map(({ status }) => status)).toEqual(statuses);

test("the example's lost CANCEL is found in its recording", async ({ page, serve }) => {
  const root = copyExample();
  await page.clock.install();
  await page.goto(await startVite(root));
  await button(page, "Add tea").click();
  await page.clock.pauseAt(Date.now() + 60_000);
  await button(page, "Pay $4").click();
  await button(page, "Cancel").click();
  await page.clock.runFor(6000);
  await expect(page.getByRole("status")).toHaveText("Thank you. Your card was charged $4.");
  await page.clock.resume();

  // StrictMode makes two actors, and starts one of them twice.
  const run = { machine: "checkout", workflow: "src/checkout.js", label: "/", status: "finished", rows: 11 };
  await expect.poll(() => storedRuns(root)).toMatchObject([run]);
  const [{ id }] = storedRuns(root);
  const { machines } = (await foldback(root, ["trace", id, "--json"])).json;
  expect(machines["checkout/payment"]).toContainEqual(expect.objectContaining({ fate: "ignored", value: "charging" }));
  expect(machines.checkout.at(-1)).toMatchObject({ value: "thanked", context: { total: 4 } });
  expect(await foldback(root, ["check"])).toMatchObject({ code: 0, stdout: expect.stringContaining("matches") });

  await page.goto((await serve(root)).url());
  await expect(page.locator('[data-state-id="checkout.thanked"]')).toHaveAttribute("data-active", "true");
});

test("each tab and each page load is a run, and a hot reload loses nothing", async ({ page, context }) => {
  const root = copyExample();
  const address = await startVite(root, "--base", "/shop/");
  await page.goto(address);
  await expectStatuses(root, "running");
  const tab = await context.newPage();
  await tab.goto(`${address}basket`);
  await button(tab, "Add a teapot").click();
  await expectStatuses(root, "running", "running");
  await tab.close();
  await expectStatuses(root, "running", "ended");
  await page.reload();
  await expectStatuses(root, "ended", "ended", "running");

  editFile(root, "src/shop.jsx", "Tea shop", "Tea house");
  await expect(page.getByRole("heading")).toHaveText("Tea house");
  await button(page, "Add tea").click();
  await expect.poll(() => storedRuns(root).map(({ rows }) => rows)).toEqual([0, 2, 2]);

  editFile(root, "src/checkout.js", "context.total + event.price", "context.total + 2 * event.price");
  await expectStatuses(root, "ended", "ended", "stopped", "running");
  await button(page, "Add tea").click();
  await expect(button(page, "Pay $12")).toBeVisible();
  await expect.poll(() => storedRuns(root)[3]).toMatchObject({ workflow: "src/checkout.js", rows: 2 });
  const { machines } = (await foldback(root, ["state", storedRuns(root)[3].id, "--json"])).json;
  expect([machines.checkout.context.total, machines["checkout/cart"].context.items]).toEqual([12, ["tea", "tea"]]);
  expect(storedRuns(root)[1].label).toBe("/shop/basket");

  vite.kill("SIGKILL");
  await once(vite, "exit");
  await foldback(root, ["runs"]);
  await expectStatuses(root, "ended", "ended", "stopped", "ended");
});

test("a malformed message is refused, and the page's recording goes on", async ({ page }) => {
  const root = copyExample();
  const bad =
    'for (const sent of [null, [{ kind: "row", run: "x" }]]) import.meta.hot.send("foldback:messages", sent);';
  editFile(root, "src/main.jsx", "createRoot(document", `${bad} createRoot(document`);
  const warnings = [];
  page.on("console", (message) => warnings.push(message.text()));
  await page.goto(await startVite(root));
  await button(page, "Add tea").click();
  await expect.poll(() => storedRuns(root)).toMatchObject([{ rows: 2, status: "running" }]);
  await expect.poll(() => warnings.filter((text) => text.includes("malformed"))).toHaveLength(2);
});

test("a production build is the same with the plugin as without", () => {
  const root = copyExample();
  function build() {
    execFileSync(process.execPath, [VITE, "build"], { cwd: root });
    const files = ["index.html", ...readdirSync(join(root, "dist/assets")).map((name) => `assets/${name}`)];
    return files.map((name) => readFileSync(join(root, "dist", name), "utf8")).join();
  }
  const withPlugin = build();
  writeFiles(root, {
    "vite.config.js": 'import react from "@vitejs/plugin-react"; export default { plugins: [react()] };',
  });
  expect(withPlugin).toContain("Tea shop");
  expect(withPlugin === build()).toBe(true);
  expect(readdirSync(root)).not.toContain(".foldback");
});
