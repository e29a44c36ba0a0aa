import type { ConfigPath } from "../machine/config-path.ts";
import type { CodeLocation } from "../machine/locate/code-location.ts";

export interface LintFinding {
  code: string;
  severity: "error" | "warning";
  /** Whether Smithers itself refuses to mount the machine for this. */
  refused: boolean;
  machine: string;
  /** XState's state id. A finding about the whole machine names the root. */
  state: string;
  /** The arrow to draw it on, where it belongs to one. */
  transition: string | null;
  /** What is wrong, in one or two sentences. */
  message: string;
  /** What to use or do instead. */
  instead: string;
  /** The states and transitions of a path by which the state is entered again. */
  cycle: { states: string[]; transitions: string[] } | null;
  place: ConfigPath;
}

export type LocatedFinding = LintFinding & CodeLocation;
