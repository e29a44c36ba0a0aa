import { collect } from "../fold/collect.ts";
import type { EventSource, MachineEvent, SchemaIssue } from "../fold/sources.ts";
import type { Reading } from "../replay/reading.ts";
import { physicalName, type Row } from "../rows/row.ts";
import { RowLog } from "../rows/row-log.ts";
import { matchesCorrelation, matchesNode, RowWindow } from "../rows/row-window.ts";
import { formatPath, type Path } from "../values/entries.ts";
import { code, type Sentence, say } from "./sentence.ts";

/** What the sources make of one row. */
export interface Mapping {
  events: MachineEvent[];
  rejections: { source: number; issues: SchemaIssue[] }[];
  /** The sources whose mappers gave no event. */
  silent: number[];
  failed: boolean;
}

/** The row need not be one of the run's. */
export function mapRow({ window, declaration }: Reading, row: Row): Mapping {
  const mapping: Mapping = { events: [], rejections: [], silent: [], failed: false };
  const alone = new RowWindow({ ...window.scope, unsequenced: [], log: new RowLog([row]) });
  const { events, failure } = collect(alone, declaration.id, declaration.sources, {
    begin: () => {},
    breached: () => {},
    mapped: (_, source, count) => count === 0 && mapping.silent.push(source),
    rejected: (_, source, issues) => mapping.rejections.push({ source, issues: issues() }),
  });
  return { ...mapping, events, failed: failure !== null };
}

export function describeSource(source: EventSource, window: RowWindow): string {
  const target = source.kind === "eventReceived" ? source.signalName : window.tableOf(source.output);
  return `${source.kind}(${target ?? (source.kind === "eventReceived" ? "*" : "?")})`;
}

export function describeIssue({ path = [], message }: SchemaIssue): string {
  const reason = message.replace(/^Invalid input: /, "");
  return path.length > 0
    ? `${formatPath(path.map((key) => (typeof key === "symbol" ? String(key) : key)) as Path)}: ${reason}`
    : reason;
}

/** Two names that differ only in case, separators, or a letter. */
function alike(a: string, b: string): boolean {
  const [left, right] = [a, b].map((name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ""));
  let start = 0;
  while (start < left.length && left[start] === right[start]) start++;
  let end = 0;
  while (end < Math.min(left.length, right.length) - start && left.at(-1 - end) === right.at(-1 - end)) end++;
  return Math.max(left.length, right.length) - start - end <= (left.length > 4 ? 2 : 0);
}

/** How the source just fails to select the row; a lower rank is nearer. */
function missOf(source: EventSource, row: Row, window: RowWindow): { rank: number; text: Sentence } | undefined {
  const name = code(describeSource(source, window));
  if (source.kind === "eventReceived") {
    if (row.kind !== "signal" || source.signalName === null) return undefined;
    if (source.signalName !== row.signalName) {
      if (!alike(source.signalName, row.signalName)) return undefined;
      return {
        rank: 2,
        text: say`${name} wants the name ${code(source.signalName)}, and this is ${code(row.signalName)}`,
      };
    }
    if (matchesCorrelation(row.correlationId, source.filter)) return undefined;
    const [wanted, given] = [source.filter.correlationId, row.correlationId].map((id) =>
      typeof id === "string" ? say`the correlation id ${code(id)}` : say`no correlation id`,
    );
    return { rank: 1, text: say`${name} wants ${wanted}, and this has ${given}` };
  }
  const table = window.tableOf(source.output);
  if (row.kind !== "output" || table === undefined) return undefined;
  if (physicalName(table) !== physicalName(row.table)) {
    return alike(table, row.table)
      ? { rank: 2, text: say`${name} reads another table than ${code(row.table)}` }
      : undefined;
  }
  if (matchesNode(row.nodeId, source.filter))
    return { rank: 0, text: say`${name} reads only timeouts, and this is none` };
  const { nodeId, scope } = source.filter;
  const wanted = nodeId
    ? say`the node id ${code(nodeId + (scope ?? ""))}`
    : say`a node id that ends in its scope ${code(scope ?? "")}`;
  return { rank: 1, text: say`${name} wants ${wanted}, and this is ${code(row.nodeId)}` };
}

/** The source that comes nearest to reading a row that none reads. */
export function nearestMiss({ window, declaration }: Reading, row: Row): Sentence | undefined {
  const misses = declaration.sources.flatMap((source) => missOf(source, row, window) ?? []);
  return misses.sort((a, b) => a.rank - b.rank)[0]?.text;
}
