// A task inside one loop keeps its id, and its rows count the rounds in `iteration`. Where loops are nested, the
// rounds of the outer ones are added to the id, as in `cell@@rows=1,pages=0`.

const LOOPS_MARK = "@@";

/** A loop's id and its round, from 0. */
export type LoopRound = [loop: string, round: number];

/** The id that the workflow gave a task or a loop, without the rounds that outer loops add. */
export function bareId(nodeId: string): string {
  const mark = nodeId.indexOf(LOOPS_MARK);
  return mark < 0 ? nodeId : nodeId.slice(0, mark);
}

export function hasOuterLoops(nodeId: string): boolean {
  return nodeId.includes(LOOPS_MARK);
}

/** The outer loops that an id names, outermost first. */
export function outerLoopsOf(nodeId: string): LoopRound[] {
  if (!hasOuterLoops(nodeId)) return [];
  const rounds = nodeId.slice(bareId(nodeId).length + LOOPS_MARK.length);
  return rounds.split(",").map((part) => {
    const [loop, round] = part.split("=");
    return [loop, Number(round)];
  });
}

/** The id that a task has in these rounds of its outer loops. */
export function nodeIdIn(id: string, outerLoops: LoopRound[]): string {
  if (outerLoops.length === 0 || hasOuterLoops(id)) return id;
  return id + LOOPS_MARK + outerLoops.map(([loop, round]) => `${loop}=${round}`).join(",");
}

/** Splits a frame's `nodeId::iteration`. */
export function splitMountedId(mountedId: string): { nodeId: string; iteration: number } {
  const [, nodeId = mountedId, iteration = "0"] = mountedId.match(/^(.*)::(\d+)$/s) ?? [];
  return { nodeId, iteration: Number(iteration) };
}
