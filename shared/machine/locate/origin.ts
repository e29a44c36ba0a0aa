import type { ConfigPath } from "../config-path.ts";

/** The key under which a config that was translated from another format holds its `ConfigOrigin`. */
export const ORIGIN = Symbol.for("foldback.origin");

export interface ConfigOrigin {
  /** Enough of what the user wrote to recognise it by. */
  written: unknown;
  /** From a path in the config to the path in what the user wrote. */
  pathOf(path: ConfigPath): ConfigPath;
}
