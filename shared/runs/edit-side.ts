// A run before or after an edit has a name of its own, which the page's queries take in place of a run's id.
import { runName } from "./lineage.ts";
import type { Run } from "./run.ts";

export interface EditSide {
  run: string;
  side: "before" | "after";
  /** The id of the code that the edit started from. */
  base: string;
}

const TITLES = { before: "Before the edit", after: "After the edit" };
const SIDE_NAME = /^(.+)~(before|after)-([\da-f]{12})$/s;

export function sideName({ run, side, base }: EditSide): string {
  return `${run}~${side}-${base}`;
}

/** Undefined for a run's own id. */
export function editSideOf(name: string): EditSide | undefined {
  const [, run, side, base] = name.match(SIDE_NAME) ?? [];
  return run === undefined ? undefined : { run, side: side as EditSide["side"], base };
}

export function runIdOf(name: string): string {
  return editSideOf(name)?.run ?? name;
}

/** The run as it goes by that name. */
export function asNamed(run: Run, name: string): Run {
  const side = editSideOf(name)?.side;
  return side ? { ...run, id: name, label: `${TITLES[side]}: ${runName(run)}` } : run;
}
