import type { Queries, QueryName } from "./catalogue.ts";

/** The catalogue as an object with a function for each query, all of which go to `ask`. */
export function queriesOver(ask: (name: QueryName, input: unknown) => Promise<unknown>): Queries {
  return new Proxy({} as Queries, {
    // With a `then`, the object would pass for a promise.
    get: (_, name) => (name === "then" ? undefined : (input: unknown) => ask(name as QueryName, input)),
  });
}
