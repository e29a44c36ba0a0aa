import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { freeLabel, refuseTakenLabel } from "../../shared/runs/labels.ts";
import { isImagined } from "../../shared/runs/run.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import { LIMITS } from "../../shared/values/limits.ts";
import type { EditBase } from "../project/versions/edit-base.ts";
import type { RunSources } from "../sources/run-sources.ts";
import { everyRun, parseWhatIf, saveMove, saveWhatIf } from "../sources/save-what-if.ts";
import type { Listing } from "./listing.ts";
import { APPEND, jsonOfRequest, parseRequest, REMOVE, RENAME, SIMULATION, SIMULATION_MACHINE } from "./requests.ts";

/** The largest payload, and room for the fields around it. */
const LARGEST_BODY = LIMITS.payloadBytes + 2 ** 16;

function refuseTooLarge(): never {
  throw new FoldbackError("LIMIT_EXCEEDED", `A payload can be at most ${LIMITS.payloadBytes / 2 ** 20} MB.`);
}

async function bodyOf(c: Context): Promise<unknown> {
  return jsonOfRequest(await c.req.text());
}

/** These change our own store or the server's memory, and nothing else. They run none of the project's code. */
export function writeRoutes(sources: RunSources, listing: Listing, base: EditBase): Hono {
  const routes = new Hono();
  routes.use(bodyLimit({ maxSize: LARGEST_BODY, onError: refuseTooLarge }));
  routes.use(async (_, next) => {
    await next();
    listing.expire();
  });

  routes.post("/what-if", async (c) => c.json(await saveWhatIf(sources, parseWhatIf(await bodyOf(c)))));

  routes.post("/simulation", async (c) => {
    const { file, machine, holdsEvents, input } = parseRequest(SIMULATION, await bodyOf(c));
    const runs = await everyRun(sources);
    const id = sources.own.createRun({
      workflow: file,
      machine,
      holdsEvents,
      label: freeLabel(`${machine} simulation`, runs),
      origin: "simulation",
      input: { json: JSON.stringify(input) },
    });
    return c.json(id);
  });

  routes.post("/simulation-machine", async (c) => {
    const { run, machine } = parseRequest(SIMULATION_MACHINE, await bodyOf(c));
    const record = await sources.readRun(run);
    if (!record || !isImagined(record.run)) {
      throw new FoldbackError("BAD_REQUEST", `${run} is no simulation, so it stays with its machine.`);
    }
    sources.own.setMachine(run, machine);
    return c.json(null);
  });

  routes.post("/append", async (c) => {
    const { run, row } = parseRequest(APPEND, await bodyOf(c));
    return c.json(saveMove(sources, run, row));
  });

  routes.post("/rename", async (c) => {
    const { run, label } = parseRequest(RENAME, await bodyOf(c));
    refuseTakenLabel(label.trim(), await everyRun(sources), run);
    sources.own.rename(run, label);
    return c.json(null);
  });

  routes.post("/remove", async (c) => {
    const { runs } = parseRequest(REMOVE, await bodyOf(c));
    sources.own.remove(runs);
    return c.json(null);
  });

  routes.post("/base", async (c) => {
    await base.moveToToday();
    return c.json(null);
  });
  return routes;
}
