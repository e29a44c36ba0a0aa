import { quantile, time } from "./measure.mjs";

function markRows() {
  const slider = document.querySelector("[aria-label=Timeline]");
  new MutationObserver(() => console.timeStamp("row")).observe(slider, { attributeFilter: ["aria-valuenow"] });
}

/** Waits for the other runs of the list, which are folded in the background. */
export async function settle(tab) {
  await tab.waitForFunction(
    () => ![...document.querySelectorAll(".run-state")].some(({ textContent }) => textContent === "…"),
    null,
    { polling: 500, timeout: 120_000 },
  );
}

/**
 * Steps back through a run, and reads from Chromium's trace the time from each key's event to the end of the paint that
 * shows the new row. It counts the page's main thread while it works, and not its wait for the display's next frame.
 * Gives the median and the 95th percentile.
 */
export async function timeSteps(tab, count, key = "ArrowLeft") {
  const browser = tab.context().browser();
  await settle(tab);
  // For two seconds after a run has loaded, a second worker starts and reads the code.
  await tab.waitForTimeout(3000);
  await tab.evaluate(markRows);
  await browser.startTracing(tab, { categories: ["devtools.timeline", "toplevel"] });
  for (let step = 0; step < count; step++) {
    await tab.keyboard.press(key);
    await tab.waitForTimeout(60);
  }
  const all = JSON.parse(await browser.stopTracing()).traceEvents.sort((a, b) => a.ts - b.ts);
  const keys = all.filter(({ name, args }) => name === "EventDispatch" && args.data.type === "keydown");
  const main = all.filter(({ pid, tid }) => pid === keys[0].pid && tid === keys[0].tid);
  const tasks = main.filter(({ name }) => name === "ThreadControllerImpl::RunTask");
  const steps = keys.map(({ ts: pressed }) => {
    const shown = main.find(({ name, ts }) => name === "TimeStamp" && ts > pressed);
    const paint = main.find(({ name, ts }) => name === "Paint" && ts > shown.ts);
    const frame = tasks.findLast(({ ts }) => ts <= paint.ts);
    const painted = main.findLast(({ name, ts }) => name === "Paint" && ts < frame.ts + frame.dur);
    const end = painted.ts + painted.dur;
    const overlap = ({ ts, dur = 0 }) => Math.max(0, Math.min(end, ts + dur) - Math.max(pressed, ts));
    return tasks.reduce((sum, task) => sum + overlap(task), 0) / 1000;
  });
  const workAt = (share) => time(quantile(steps, share));
  return `${workAt(0.5)}, ${workAt(0.95)}`;
}
