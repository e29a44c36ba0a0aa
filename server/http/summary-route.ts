import { Hono } from "hono";
import type { SummaryCache } from "../project/summary-cache.ts";
import { jsonOfRequest, NEW_SUMMARIES, parseRequest } from "./requests.ts";

/** A page sends a batch of summaries several times a second, and each save writes all of them. */
const SAVE_AFTER_MS = 500;
/** Where there are many, the wait is this many times as long as the last save took. */
const WAIT_FACTOR = 20;

/** Takes the summaries that a page's worker has made. They go to the cache, and never into the project. */
export function summaryRoute(cache: SummaryCache): Hono {
  let isSaveDue = false;
  let waitMs = SAVE_AFTER_MS;

  function save(): void {
    isSaveDue = false;
    process.off("exit", save);
    const started = performance.now();
    cache.save();
    waitMs = Math.max(SAVE_AFTER_MS, WAIT_FACTOR * (performance.now() - started));
  }

  return new Hono().post("/", async (c) => {
    cache.add(parseRequest(NEW_SUMMARIES, jsonOfRequest(await c.req.text())) as never);
    if (!isSaveDue) {
      isSaveDue = true;
      setTimeout(save, waitMs);
      process.once("exit", save);
    }
    return c.json(null);
  });
}
