import type { Checker } from "./checker.ts";
import type { State, Transition } from "./workflow.ts";

/** A key may have dots of its own. */
function descend(from: State, path: string): State | undefined {
  const whole = from.children.get(path);
  if (whole) return whole;
  for (const [key, child] of from.children) {
    const found = path.startsWith(`${key}.`) && descend(child, path.slice(key.length + 1));
    if (found) return found;
  }
  return undefined;
}

/** As in XState: `sibling.child`, `.child`, or `#machine.state`. A Solmyr machine has no id, so any will do there. */
export function findTarget(root: State, source: State, target: string): State | undefined {
  if (target.startsWith("#")) return descend(root, target.replace(/^#[^.]*\./, ""));
  return target.startsWith(".") ? descend(source, target.slice(1)) : descend(source.parent ?? root, target);
}

export function reportTarget(states: State[], { path, written }: Transition, check: Checker): void {
  const name = String(written)
    .replace(/^.*[.#]/, "")
    .toLowerCase();
  const namesake = states.find(({ keys }) => keys.at(-1)?.toLowerCase() === name);
  const instead = namesake
    ? `"#machine.${namesake.keys.join(".")}", if that is the state you mean.`
    : 'a sibling\'s name, ".child" or "#machine.state", or add the state.';
  check.error(
    "SOLMYR_TARGET_UNDEFINED",
    [...path, "target"],
    `names "${written}", which is not defined there.`,
    instead,
  );
}
