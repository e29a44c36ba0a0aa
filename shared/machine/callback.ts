/** One of the user's functions in a fold. */
export interface Callback {
  role: "guard" | "assigner" | "output" | "action" | "context initializer" | "mapper" | "schema";
  /** Its name in `setup()`, where it has one. */
  name: string | null;
  /** The functions behind it. An `assign` has one for each key. */
  functions: unknown[];
  /** The state that it belongs to. A mapper or a schema has none. */
  state: string | null;
}

/** Its role and its name, without an article: `guard "isReady"`. */
export function describeCallback({ role, name }: Pick<Callback, "role" | "name">): string {
  return name === null ? role : `${role} "${name}"`;
}
