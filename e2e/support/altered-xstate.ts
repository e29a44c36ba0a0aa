import { join } from "node:path";
import { buildSync } from "esbuild";
import { REPOSITORY } from "./projects.ts";

/** Changes that a later XState might make to its internals, and that none of its users would notice. */
export const ALTERATIONS = {
  "_transitions is renamed": [/\b_transitions\b/g, "_chosen"],
  "assign's type is renamed": [/"xstate\.assign"/g, '"xstate.update"'],
  "assignment is renamed": [/\bassignment\b/g, "updater"],
  "_nodes is renamed": [/\b_nodes\b/g, "_active"],
  "resolve is renamed": [/(?<=\.|")resolve\b/g, "apply2"],
  "check is renamed": [/(?<=\.|")check\b/g, "test"],
  "_sendInspectionEvent is renamed": [/\b_sendInspectionEvent\b/g, "_report"],
  "__xstatenode is renamed": [/\b__xstatenode\b/g, "_isMachine"],
};

/** XState as one module, with an alteration. */
export function alteredXStateText(alteration, format = "esm") {
  const entry = join(REPOSITORY, "node_modules/xstate/dist/xstate.esm.js");
  const [{ text }] = buildSync({ entryPoints: [entry], bundle: true, write: false, format }).outputFiles;
  const altered = text.replace(...ALTERATIONS[alteration]);
  if (altered === text) throw new Error(`XState has nothing to alter for: ${alteration}`);
  return altered;
}

export function alteredXState(alteration) {
  const module = { exports: {} };
  new Function("module", alteredXStateText(alteration, "cjs"))(module);
  return { ...module.exports };
}
