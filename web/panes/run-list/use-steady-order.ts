import { useMemo, useState } from "react";
import { useProject } from "../../state/project.ts";
import type { ListItem } from "./arrange.ts";

interface SteadyOrder {
  items: ListItem[];
  /** Whether a newer order is being held back. */
  isBehind: boolean;
  catchUp(): void;
}

function isSameLine(a: ListItem, b: ListItem): boolean {
  if ("run" in a) return "run" in b && a.run.id === b.run.id;
  return "name" in b && a.name === b.name;
}

/**
 * While `holds`, each line stays where it is, with its run's latest facts. The list moves all the same where the
 * `current` run is new to it, or where one of its runs is gone.
 */
export function useSteadyOrder(latest: ListItem[], holds: boolean, current: string): SteadyOrder {
  const byId = useProject((state) => state.byId);
  const [shown, setShown] = useState(latest);
  const held = useMemo(() => {
    if (!holds || shown.length === 0) return undefined;
    if (shown.length === latest.length && shown.every((item, at) => isSameLine(item, latest[at]))) return undefined;
    const isCurrent = (item: ListItem): boolean => "run" in item && item.run.id === current;
    if (latest.some(isCurrent) && !shown.some(isCurrent)) return undefined;
    const renewed = shown.flatMap((item): ListItem | [] => {
      if (!("run" in item)) return item;
      const run = byId.get(item.run.id);
      return run ? { ...item, run } : [];
    });
    return renewed.length === shown.length ? renewed : undefined;
  }, [shown, latest, holds, current, byId]);
  const catchUp = (): void => setShown(latest);
  if (!held && shown !== latest) catchUp();
  return { items: held ?? latest, isBehind: held !== undefined, catchUp };
}
