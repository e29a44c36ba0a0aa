import type { LintFinding } from "../../lint/finding.ts";
import { transitionId } from "../../machine/chart.ts";
import type { ConfigPath } from "../../machine/config-path.ts";
import type { ConfigOrigin } from "../../machine/locate/origin.ts";
import { type Container, formatPath } from "../../values/entries.ts";
import type { Mistake, SolmyrWorkflow, State } from "./workflow.ts";

/** The first key of a place that is a path in the user's definition already, and not in the machine made from it. */
const AS_WRITTEN = "$written";

/** The states' names and descriptions, which is enough to tell one definition from another. */
function skeletonOf({ description, children }: State): Container {
  const states = Object.fromEntries([...children].map(([key, child]) => [key, skeletonOf(child)]));
  return { ...(description !== undefined && { description }), ...(children.size > 0 && { states }) };
}

/** Turns a place in the state's XState config into a path in the user's definition. */
function pathIn(state: State, [key, name, ...rest]: ConfigPath): ConfigPath {
  const child = key === "states" && state.children.get(String(name));
  if (child) return pathIn(child, rest);
  if (key === "on" || key === "always") {
    const [event, branch, ...inside] = key === "on" ? [name, ...rest] : ["", name, ...rest];
    const branches = state.transitions.filter((transition) => transition.event === event);
    const transition = branches[Number(branch)] ?? branches[0];
    if (transition) return [...transition.path, ...inside.slice(0, 1)];
  }
  if (key === "entry" || name === "smithersTaskId" || name === "tool") return [...state.path, "invoke"];
  return key === undefined ? state.path : [...state.path, key];
}

export function originOf({ root }: SolmyrWorkflow): ConfigOrigin {
  // A lone State is wrapped in a root that the user never wrote.
  const top = root.initial?.path === root.path ? root.initial : root;
  return {
    written: root.path.reduceRight((inner, key) => ({ [key]: inner }), skeletonOf(top)),
    pathOf: (path) => (path[0] === AS_WRITTEN ? path.slice(1) : pathIn(root, path)),
  };
}

export function describeMistake({ path, says }: Mistake): string {
  return `${formatPath(path) || "The definition"} ${says}`;
}

type FindingOwner = Pick<LintFinding, "state" | "transition">;

/** Each mistake on the state, and the arrow, that it was made in. A guard's is drawn where the guard is first used. */
export function findingsOf({ id, root, states, mistakes }: SolmyrWorkflow): LintFinding[] {
  const owners = new Map<string, FindingOwner>();
  const setOwner = (path: ConfigPath, state: State, transition: string | null): void => {
    const key = JSON.stringify(path);
    if (!owners.has(key)) owners.set(key, { state: state.id, transition });
  };
  const around = root.path.slice(0, -1);
  for (const state of states) {
    // The states that a lone State leads to are not written anywhere, and their paths are those of its targets.
    const isWritten = state.path.at(-2) === "states" || state.path === root.path;
    if (state !== root && isWritten) setOwner(state.path, state, null);
    const counts = new Map<string, number>();
    for (const { event, path, guard } of state.transitions) {
      const branch = counts.get(event) ?? 0;
      counts.set(event, branch + 1);
      const arrow = transitionId(state.id, event, branch);
      setOwner(path, state, arrow);
      setOwner([...around, "events", event], state, arrow);
      if (guard) setOwner([...around, "guards", guard], state, arrow);
    }
  }
  const ownerOf = (path: ConfigPath): FindingOwner => {
    const owner = owners.get(JSON.stringify(path));
    if (owner) return owner;
    return path.length > 0 ? ownerOf(path.slice(0, -1)) : { state: id, transition: null };
  };
  return mistakes.map((mistake) => {
    const { code, severity, instead, path } = mistake;
    const drawn = { ...ownerOf(path), cycle: null, place: [AS_WRITTEN, ...path] };
    return { code, severity, refused: false, machine: id, message: describeMistake(mistake), instead, ...drawn };
  });
}
