import type { EventSource, OutputSource, SignalSource } from "../../fold/sources.ts";
import type { Locator } from "../../machine/locate/locator.ts";
import type { FoldResult } from "../../replay/fold-result.ts";
import { type OutputRow, physicalName, type Row, type SignalRow } from "../../runs/row.ts";
import { matchesCorrelation, matchesNode, type RowWindow } from "../../runs/row-window.ts";
import { code, type Sentence, type Span, say, textOf } from "../../values/sentence.ts";
import { describeSource } from "../describe-source.ts";
import { type Verdict, verdict } from "./verdict.ts";

/** How a source just fails to select a row. */
interface NearMiss {
  /** Lower is nearer. */
  distance: number;
  text: Sentence;
}

/** Two names that differ only in case, separators, or a letter or two. */
function alike(a: string, b: string): boolean {
  const [left, right] = [a, b].map((name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ""));
  let sameStart = 0;
  while (sameStart < left.length && left[sameStart] === right[sameStart]) sameStart++;
  const rest = Math.min(left.length, right.length) - sameStart;
  let sameEnd = 0;
  while (sameEnd < rest && left.at(-1 - sameEnd) === right.at(-1 - sameEnd)) sameEnd++;
  const differing = Math.max(left.length, right.length) - sameStart - sameEnd;
  return differing <= (left.length > 4 ? 2 : 0);
}

function sayCorrelation(id: string | null | undefined): Sentence {
  return typeof id === "string" ? say`the correlation id ${code(id)}` : say`no correlation id`;
}

function missOfSignal({ signalName, filter }: SignalSource, name: Span, row: SignalRow): NearMiss | undefined {
  if (signalName === null) return undefined;
  if (signalName !== row.signalName) {
    const text = say`${name} wants the name ${code(signalName)}, and this is ${code(row.signalName)}`;
    return alike(signalName, row.signalName) ? { distance: 2, text } : undefined;
  }
  if (matchesCorrelation(row.correlationId, filter)) return undefined;
  const text = say`${name} wants ${sayCorrelation(filter.correlationId)}, and this has ${sayCorrelation(row.correlationId)}`;
  return { distance: 1, text };
}

function missOfOutput({ filter }: OutputSource, name: Span, table: string, row: OutputRow): NearMiss | undefined {
  if (physicalName(table) !== physicalName(row.table)) {
    const text = say`${name} reads another table than ${code(row.table)}`;
    return alike(table, row.table) ? { distance: 2, text } : undefined;
  }
  if (matchesNode(row.nodeId, filter)) return { distance: 0, text: say`${name} reads only timeouts, and this is none` };
  const { nodeId, scope = "" } = filter;
  const wanted = nodeId
    ? say`the node id ${code(nodeId + scope)}`
    : say`a node id that ends in its scope ${code(scope)}`;
  return { distance: 1, text: say`${name} wants ${wanted}, and this is ${code(row.nodeId)}` };
}

function missOf(source: EventSource, row: Row, window: RowWindow): NearMiss | undefined {
  const name = code(describeSource(source, window));
  if (source.kind === "eventReceived") return row.kind === "signal" ? missOfSignal(source, name, row) : undefined;
  const table = window.tableOf(source.output);
  return row.kind === "output" && table !== undefined ? missOfOutput(source, name, table, row) : undefined;
}

/** Names the source that comes nearest to reading a row that none reads. Without one, it points to the list of them. */
export function explainUnread(
  { window, declaration: { id, sources } }: FoldResult,
  row: Row,
  locator?: Locator,
): Verdict {
  const misses = sources.flatMap((source, index) => {
    const miss = missOf(source, row, window);
    return miss ? [{ ...miss, index }] : [];
  });
  const [nearest] = misses.sort((a, b) => a.distance - b.distance);
  if (nearest) {
    const text = say`No source selects this row: ${nearest.text}.`;
    const location = locator?.source(id, nearest.index, sources.length) ?? null;
    return { ...verdict("unread", null, "Unread", text, textOf(nearest.text)), location };
  }
  const what = row.kind === "signal" ? say`the signal ${code(row.signalName)}` : say`the table ${code(row.table)}`;
  const location = locator?.source(id) ?? null;
  return { ...verdict("unread", null, "Unread", say`No source reads ${what}.`, "no source reads it"), location };
}
