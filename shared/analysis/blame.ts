import type { Track } from "../replay/track.ts";
import { countUpTo } from "../sorted.ts";
import { childOf, type Key, type Path, valueAt } from "../values/entries.ts";
import { deepEqual } from "../values/equal.ts";
import { pathKey, type ValueNode } from "../values/tree.ts";

interface History {
  /** The positions at which the value changed. */
  changes: number[];
  upTo: number;
}

const histories = new WeakMap<Track, Map<string, History>>();

/** One pass over the run serves all the children of one value that haven't been followed this far yet. */
function follow(track: Track, parent: Path, keys: Key[], end: number): History[] {
  const known = histories.get(track) ?? new Map<string, History>();
  histories.set(track, known);
  const all = keys.map((key) => {
    const id = pathKey([...parent, key]);
    const history = known.get(id) ?? { changes: [], upTo: 0 };
    known.set(id, history);
    return history;
  });
  const behind = keys.flatMap((key, index) => (all[index].upTo < end ? [{ key, history: all[index] }] : []));
  if (behind.length === 0) return all;
  const from = Math.min(...behind.map(({ history }) => history.upTo));
  let holder = valueAt(track.cursorAt(from)?.context, parent);
  const values = behind.map(({ key }) => childOf(holder, key));
  track.scan(from + 1, end, (position, { context }) => {
    const next = valueAt(context, parent);
    if (next === holder) return;
    holder = next;
    for (let index = 0; index < behind.length; index++) {
      const { key, history } = behind[index];
      const value = childOf(holder, key);
      if (value === values[index]) continue;
      if (position > history.upTo && !deepEqual(value, values[index])) history.changes.push(position);
      values[index] = value;
    }
  });
  for (const { history } of behind) history.upTo = end;
  return all;
}

/** Gives each shown path of the context the row that last changed it. */
export function blame(track: Track, position: number, node: ValueNode, path: Path = []): void {
  if (node.type !== "container" || !node.children) return;
  const keys = node.children.map(({ key }) => key);
  follow(track, path, keys, position).forEach(({ changes }, index) => {
    const child = node.children?.[index] as ValueNode;
    child.setAt = track.seqAt(changes[countUpTo(changes, position) - 1] ?? 0);
    blame(track, position, child, [...path, child.key]);
  });
}
