import { Hono } from "hono";
import type { SummaryCache } from "../project/summary-cache.ts";
import { jsonOfRequest, NEW_SUMMARIES, parseRequest } from "./requests.ts";

/** A page sends a batch of summaries several times a second, and each save writes all of them. */
const SAVE_AFTER_MS = 500;

/** Takes the summaries that a page's worker has made. They go to the cache, and never into the project. */
export function summaryRoute(cache: SummaryCache): Hono {
  let isSaveDue = false;

  function save(): void {
    isSaveDue = false;
    cache.save();
  }

  return new Hono().post("/", async (c) => {
    cache.add(parseRequest(NEW_SUMMARIES, jsonOfRequest(await c.req.text())) as never);
    if (!isSaveDue) setTimeout(save, SAVE_AFTER_MS);
    isSaveDue = true;
    return c.json(null);
  });
}
