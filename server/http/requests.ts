import * as z from "zod/mini";
import type { NewSimulation } from "../../shared/queries/server-api.ts";
import type { ReadRoutes, SyncRoutes } from "../../shared/queries/worker/reads.ts";
import { NEW_ROW } from "../../shared/runs/what-if.ts";
import { PURE_MODULES, SYSTEM_FACTS } from "../../shared/sandbox/code-reader.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import type { RouteQueries } from "../project/project-reads.ts";
import { parseInput } from "../sources/parse-input.ts";

// What each route takes. A what-if's schema is beside the code that applies it.

const RUN = z.object({ run: z.string() });
const ATTEMPT = z.extend(RUN, { id: z.string(), iteration: z.int(), attempt: z.int(), most: z.int() });
const CODE = z.object({ version: z.optional(z.string()) });
const BUNDLE = z.extend(CODE, { file: z.string(), without: z.array(z.string()) });

type ReadQueries = RouteQueries<ReadRoutes & SyncRoutes>;

export const READS: { [Route in keyof ReadQueries]: z.ZodMiniType<ReadQueries[Route]> } = {
  list: z.object({}),
  record: RUN,
  digest: RUN,
  runs: z.object({ runs: z.array(z.string()) }),
  history: RUN,
  frame: z.extend(RUN, { frameNo: z.number() }),
  drift: RUN,
  site: RUN,
  tasks: RUN,
  usage: z.object({ runs: z.array(z.string()) }),
  prompts: RUN,
  policies: z.extend(RUN, { frames: z.array(z.int()) }),
  exchange: ATTEMPT,
  steps: z.extend(ATTEMPT, { cursor: z.int() }),
  matches: z.extend(RUN, { text: z.string() }),
  kept: z.object({ runs: z.optional(z.array(z.string())) }),
  fingerprints: z.object({ runs: z.array(z.string()) }),
  edition: BUNDLE,
  bundle: BUNDLE,
  outline: BUNDLE,
  usesSmithers: z.object({ file: z.string() }),
  origins: z.extend(BUNDLE, { frames: z.array(z.array(z.number())) }),
  openVersion: z.object({ name: z.string() }),
  closeVersion: z.object({ version: z.string() }),
  file: z.extend(CODE, { path: z.string(), content: z.boolean() }),
  env: CODE,
  envFile: z.extend(CODE, { path: z.string() }),
  system: z.object({ fact: z.enum(SYSTEM_FACTS) }),
  pureModule: z.object({ name: z.enum(PURE_MODULES) }),
};

function wholeNumber(problem: string): z.ZodMiniType<number> {
  return z.pipe(z.string().check(z.regex(/^\d+$/, problem)), z.transform(Number));
}

export const ROWS = z.extend(RUN, {
  from: z._default(wholeNumber("from must be a page's number"), 0),
  last: z.optional(wholeNumber("last must be a seq")),
});
export const PULSE = z.object({ run: z._default(z.array(z.string()), []) });
export const EXPORT_TEST = RUN;
export const EXPORT = z.extend(RUN, { format: z.enum(["html", "jsonl"], "the format is html or jsonl") });

function someText(name: string): z.ZodMiniString<string> {
  const problem = `the ${name} must be some text`;
  return z.string(problem).check(z.regex(/\S/, problem));
}

export const SIMULATION: z.ZodMiniType<NewSimulation> = z.object({
  machine: someText("machine"),
  file: someText("file"),
  holdsEvents: z._default(z.boolean(), false),
  input: z._default(z.unknown(), {}),
});
export const SIMULATION_MACHINE = z.object({ run: someText("run"), machine: someText("machine") });
export const APPEND = z.object({ run: someText("run"), row: NEW_ROW });
export const RENAME = z.object({ run: someText("run"), label: someText("name") });
export const REMOVE = z.object({ runs: z.array(someText("run"), "the runs must be a list of ids") });

export const NEW_SUMMARIES = z.array(
  z.object({
    reads: z.string(),
    summaries: z.array(z.looseObject({ run: z.string(), stamp: z.string() })),
    fingerprints: z.array(z.object({ content: z.string(), resting: z.optional(z.string()) })),
  }),
);

function refuse(problem: string): never {
  throw new FoldbackError("BAD_REQUEST", `The request was refused: ${problem}.`);
}

export function parseRequest<Schema extends z.ZodMiniType>(schema: Schema, value: unknown): z.output<Schema> {
  return parseInput(schema, value, refuse);
}

export function jsonOfRequest(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return refuse("it is not JSON");
  }
}
