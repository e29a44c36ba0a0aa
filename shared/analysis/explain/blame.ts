import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import { childOf, type Key, type Path, valueAt } from "../../values/entries.ts";
import { deepEqual } from "../../values/equal.ts";
import { remembered } from "../../values/groups.ts";
import { countUpTo } from "../../values/sorted.ts";
import { pathKey, type ValueNode } from "../../values/tree.ts";

/** When one path of the context changed. */
interface PathHistory {
  /** The positions at which it did. */
  changes: number[];
  /** The last position that was looked at. */
  upTo: number;
}

const historiesByPath = new WeakMap<MachineTimeline, Map<string, PathHistory>>();

/** The histories of a value's children, up to `end`. One pass over the run serves all of them. */
function follow(timeline: MachineTimeline, parent: Path, keys: Key[], end: number): PathHistory[] {
  const byPath = remembered(historiesByPath, timeline, () => new Map());
  const histories = keys.map((key) => remembered(byPath, pathKey([...parent, key]), () => ({ changes: [], upTo: 0 })));
  const behind = keys
    .map((key, index) => ({ key, history: histories[index] }))
    .filter(({ history }) => history.upTo < end);
  if (behind.length === 0) return histories;

  const from = Math.min(...behind.map(({ history }) => history.upTo));
  let holder = valueAt(timeline.cursorAt(from)?.context, parent);
  const values = behind.map(({ key }) => childOf(holder, key));
  timeline.scan(from + 1, end, (position, { context }) => {
    const nextHolder = valueAt(context, parent);
    if (nextHolder === holder) return;
    holder = nextHolder;
    for (let index = 0; index < behind.length; index++) {
      const { key, history } = behind[index];
      const value = childOf(holder, key);
      if (value === values[index]) continue;
      if (position > history.upTo && !deepEqual(value, values[index])) history.changes.push(position);
      values[index] = value;
    }
  });
  for (const { history } of behind) history.upTo = end;
  return histories;
}

/** Gives each shown path of the context the row that last changed it. */
export function blame(timeline: MachineTimeline, position: number, node: ValueNode, path: Path = []): void {
  if (node.type !== "container" || !node.children) return;
  const keys = node.children.map(({ key }) => key);
  follow(timeline, path, keys, position).forEach(({ changes }, index) => {
    const child = node.children?.[index] as ValueNode;
    child.setAt = timeline.seqAt(changes[countUpTo(changes, position) - 1] ?? 0);
    blame(timeline, position, child, [...path, child.key]);
  });
}
