import type { EventSource } from "../fold/sources.ts";
import type { RowWindow } from "../runs/row-window.ts";
import { formatPath } from "../values/entries.ts";
import type { SchemaIssue } from "../values/schema.ts";

const MOST_ISSUES = 5;

/** As it might be written: `taskOutput(draft)`. */
export function describeSource(source: EventSource, window: RowWindow): string {
  const target = source.kind === "eventReceived" ? (source.signalName ?? "*") : (window.tableOf(source.output) ?? "?");
  return `${source.kind}(${target})`;
}

function describeIssue({ path = [], message }: SchemaIssue): string {
  const reason = message.replace(/^Invalid input: /, "");
  const keys = path.map((key) => (typeof key === "symbol" ? String(key) : key));
  return keys.length > 0 ? `${formatPath(keys)}: ${reason}` : reason;
}

/** Why a schema rejected a value. */
export function describeIssues(issues: SchemaIssue[]): string {
  const said = issues.slice(0, MOST_ISSUES).map(describeIssue);
  if (issues.length > MOST_ISSUES) said.push(`and ${issues.length - MOST_ISSUES} more`);
  return said.join("; ");
}
