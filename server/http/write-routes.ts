import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { NewSimulation } from "../../shared/queries/server-api.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import { LIMITS } from "../../shared/values/limits.ts";
import type { Project } from "../project/project.ts";
import { saveWhatIf } from "../sources/save-what-if.ts";
import type { Env } from "./guards.ts";
import type { Listing } from "./listing.ts";

function text(value: unknown, name: string): string {
  if (typeof value === "string" && value.trim() !== "") return value;
  throw new FoldbackError("BAD_REQUEST", `The ${name} must be some text.`);
}

/** These write to our own store, and to nothing else. */
export function writeRoutes(project: Project, listing: Listing): Hono<Env> {
  const stores = project.runSources;
  const tooLarge = (): never => {
    throw new FoldbackError("LIMIT_EXCEEDED", `A payload can be at most ${LIMITS.payloadBytes / 2 ** 20} MB.`);
  };
  return new Hono<Env>()
    .use(bodyLimit({ maxSize: LIMITS.payloadBytes + 2 ** 16, onError: tooLarge }))
    .use(async (_, next) => {
      await next();
      listing.expire();
    })
    .post("/what-if", async (c) => c.json(await saveWhatIf(stores, await c.req.json())))
    .post("/simulation", async (c) => {
      const { file, machine, holdsEvents, input = {} }: NewSimulation = await c.req.json();
      const labels = new Set((await listing.get()).runs.map(({ label }) => label));
      let label = `${text(machine, "machine")} simulation`;
      for (let n = 2; labels.has(label); n++) label = `${machine} simulation ${n}`;
      const run = { workflow: text(file, "file"), machine, actor: holdsEvents === true, label };
      return c.json(stores.own.createRun({ ...run, origin: "simulation", input: { json: JSON.stringify(input) } }));
    })
    .post("/append", async (c) => {
      const { run, row } = await c.req.json();
      return c.json(stores.own.append(text(run, "run"), row));
    })
    .post("/rename", async (c) => {
      const { run, label } = await c.req.json();
      stores.own.rename(text(run, "run"), text(label, "name").trim());
      return c.json(null);
    })
    .post("/remove", async (c) => {
      stores.own.remove(text((await c.req.json()).run, "run"));
      return c.json(null);
    });
}
