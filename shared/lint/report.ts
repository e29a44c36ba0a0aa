import { type ChartState, stateName } from "../machine/chart.ts";
import { statePlace } from "../machine/config-path.ts";
import type { LintFinding } from "./finding.ts";

/** Without a `place`, a finding points at its state. */
type Details = Pick<LintFinding, "code" | "message" | "instead"> &
  Partial<Pick<LintFinding, "refused" | "transition" | "cycle" | "place">>;

export function error(machine: string, state: ChartState, details: Details): LintFinding {
  const { code, message, instead, refused = false, transition = null, cycle = null } = details;
  const place = details.place ?? statePlace(state);
  return { code, severity: "error", refused, machine, state: state.id, transition, message, instead, cycle, place };
}

export function warning(machine: string, state: ChartState, details: Details): LintFinding {
  return { ...error(machine, state, details), severity: "warning" };
}

/** A finding about `meta.smithersTaskId`. The message starts with the state's name, and `says` follows it. */
export function aboutTaskId(state: ChartState, says: string): Pick<LintFinding, "message" | "place"> {
  return { message: `${stateName(state)} ${says}`, place: [...statePlace(state), "meta", "smithersTaskId"] };
}
