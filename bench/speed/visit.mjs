import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { CLI } from "./run-command.mjs";

const PATIENCE = { timeout: 120_000 };

export const atRow = (seq) => `[aria-label=Timeline][aria-valuenow="${seq}"]`;

/** The most that the process has had resident, in bytes. It is 0 for one that has ended, and only Linux tells. */
function peakOf(pid) {
  const file = `/proc/${pid}/status`;
  return existsSync(file) ? 1024 * (readFileSync(file, "utf8").match(/VmHWM:\s*(\d+)/)?.[1] ?? 0) : 0;
}

/**
 * Gives a function that ends the watch with the peaks of the tab and the server. A tab's workers are threads of its
 * renderer, and other renderers are idle spares. Chromium now and then resets its processes' peaks, so they are polled.
 */
async function watchMemory(browser, server) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  let tab = 0;
  function poll() {
    tab = Math.max(tab, ...renderers.map(peakOf));
    return tab;
  }
  const timer = setInterval(poll, 50).unref();
  return () => {
    clearInterval(timer);
    return { tab: poll(), server: peakOf(server.pid) };
  };
}

function countBytes(context) {
  const sizes = [];
  context.on("requestfinished", (request) =>
    sizes.push(
      request.sizes().then(
        (each) => each.responseBodySize,
        () => 0,
      ),
    ),
  );
  return async () => (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

/** Each of its waits gives the time since it was made, or since `restart`. */
function stopwatch(tab) {
  let started = performance.now();
  const since = async (waiting) => {
    await waiting;
    return performance.now() - started;
  };
  const until = (selector) => since(tab.waitForFunction((each) => document.querySelector(each), selector, PATIENCE));
  const nextPaint = () => tab.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  return {
    until,
    painted: (selector) => since(until(selector).then(nextPaint)),
    text: (wanted) => since(tab.waitForFunction((each) => document.body.textContent.includes(each), wanted, PATIENCE)),
    async restart() {
      await tab.waitForTimeout(1500);
      started = performance.now();
    },
  };
}

/** Gives a function that opens a project's page at a path and does some work there, with a new server and an empty browser cache. */
export function visitorOf(browser, env) {
  return async (cwd, path, work) => {
    const server = spawn(process.execPath, [CLI, "--port", "0", "--no-open"], {
      cwd,
      env,
      stdio: ["ignore", "pipe", "pipe"],
    });
    // Only a failure is of interest, and not the note on how to record.
    server.stderr.on("data", (text) => String(text).startsWith("To record") || process.stderr.write(text));
    const address = new URL(String((await once(server.stdout, "data"))[0]).trim());
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 } });
    try {
      const tab = await context.newPage();
      const bytes = countBytes(context);
      const waits = stopwatch(tab);
      const url = new URL(path, address);
      url.searchParams.set("token", address.searchParams.get("token"));
      await tab.goto(url.href, { waitUntil: "commit" });
      return await work({ tab, bytes, watchMemory: () => watchMemory(browser, server), ...waits });
    } finally {
      await context.close();
      if (server.kill()) await once(server, "exit");
    }
  };
}
