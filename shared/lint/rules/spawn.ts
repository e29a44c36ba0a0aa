import { stateName } from "../../machine/chart.ts";
import { actionSites, describeSite } from "../action-sites.ts";
import type { LintFinding } from "../finding.ts";
import { readsOf } from "../function-text.ts";
import { error } from "../report.ts";
import type { Subject, TreeState } from "../subject.ts";
import { SPAWN } from "./action.ts";

function spawns(code: string): boolean {
  return code.includes("spawn") && readsOf(code).keys.has("spawn");
}

/** `spawn` in an `assign` or the context initializer. Smithers mounts such a machine, and fails when that runs. */
export function spawn(subject: Subject, state: TreeState): LintFinding[] {
  const name = stateName(state);
  const findings = actionSites(state)
    .filter(({ action }) => action.code.some(spawns))
    .map((site) => {
      const { when, ...where } = describeSite(subject, state, site);
      return error(subject.id, state, { ...SPAWN, ...where, message: `${name} uses spawn() in an assign ${when}.` });
    });
  const { context } = subject.machine.config;
  if (state.parent !== null || typeof context !== "function" || !spawns(String(context))) return findings;
  const message = `${name} uses spawn() in its context initializer.`;
  return [error(subject.id, state, { ...SPAWN, message, place: ["context"] }), ...findings];
}
