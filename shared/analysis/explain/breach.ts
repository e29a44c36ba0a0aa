import type { Breach } from "../../fold/fold-error.ts";
import { type Callback, describeCallback } from "../../machine/callback.ts";
import { statePlace } from "../../machine/config-path.ts";
import type { CodeLocation } from "../../machine/locate/code-location.ts";
import type { Locator } from "../../machine/locate/locator.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Path } from "../../values/entries.ts";
import { code, type Sentence, say } from "../../values/sentence.ts";

/** Where a part of the machine's config is written, if its code could be loaded. */
export function locatePlace({ machine }: MachineTimeline, path: Path, locator?: Locator): CodeLocation | null {
  return (machine && locator?.place(machine, path)) ?? null;
}

/** Where a callback is written or, failing that, the state that it belongs to. */
export function locateCallback(
  timeline: MachineTimeline,
  callback: Callback | null,
  locator?: Locator,
): CodeLocation | null {
  if (!locator || !callback) return null;
  const state = timeline.states.get(callback.state ?? "");
  const { machine } = timeline;
  const near = state && machine && { machine, path: statePlace(state) };
  return locator.callback(callback.functions[0], near) ?? (near ? locator.place(near.machine, near.path) : null);
}

export function sayBreach({ code: rule, what, callback }: Breach, engineName: string): Sentence {
  const who = callback ? `The ${describeCallback(callback)}` : "A callback";
  if (rule === "FOLD_NOT_DETERMINISTIC") {
    return say`${who} reads ${code(what)}, so each fold gives another result and the one shown is not what the run saw. Put the value in a row.`;
  }
  const engines = engineName.endsWith("s") ? `${engineName}'` : `${engineName}'s`;
  return say`${who} mutates its input: it changes ${code(what)} in place. Return a new value, or ${engines} cached states can go wrong.`;
}
