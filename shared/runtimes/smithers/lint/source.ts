import type { LintFinding } from "../../../lint/finding.ts";
import { type LoopRound, nodeIdIn } from "../../../runs/node-id.ts";
import { matchesNode } from "../../../runs/row-window.ts";
import { listOf, textOf } from "../../../values/sentence.ts";
import type { MountFacts } from "./mount-lint.ts";

type MountedSource = MountFacts["sources"][number];
type SeenTask = MountFacts["tasks"][number];
type Fault = Pick<LintFinding, "code" | "message" | "instead">;

/** The node id of a task's rows in the first round: all but the innermost of its loops are added to it. */
function nodeIdOf({ id, loops }: SeenTask): string {
  const firstRounds = loops.slice(0, -1).map((loop): LoopRound => [loop, 0]);
  return nodeIdIn(id, firstRounds);
}

/** Any number may be a counter or a loop's round, so all numbers count as equal. */
function canMatch(task: SeenTask, { nodeId, scope }: Pick<MountedSource, "nodeId" | "scope">): boolean {
  const shape = (text = ""): string => text.replace(/\d+/g, "0");
  return matchesNode(shape(nodeIdOf(task)), { nodeId: shape(nodeId), scope: shape(scope) });
}

function unknownTable({ kind, target }: MountedSource, { tables }: MountFacts): Fault {
  return {
    code: "SOURCE_TABLE_UNKNOWN",
    message: `${kind}() reads ${target}, which is no table of this workflow. It will never see a row.`,
    instead:
      tables.length > 0
        ? `one of ${textOf(
            listOf(
              tables.map((key) => `outputs.${key}`),
              null,
            ),
          )}.`
        : "add it to createSmithers().",
  };
}

function untaggedWait(source: MountedSource, writers: SeenTask[]): Fault[] {
  const wait = writers.find((task) => task.kind === "wait" && !task.tagged && canMatch(task, source));
  if (source.kind !== "timedOut" || !wait) return [];
  const message = `timedOut() reads the wait "${wait.id}", which is not tagged. Its timeout will write no row.`;
  return [{ code: "WAIT_NOT_TAGGED", message, instead: 'give the wait tagged and onTimeout="continue".' }];
}

/** With no writer of the table in sight, the task may be one that only some data mounts. */
function unmatchedScope(source: MountedSource, writers: SeenTask[]): Fault[] {
  if (!source.scope || writers.length === 0 || writers.some((task) => canMatch(task, source))) return [];
  const node = source.nodeId ? ` for the node "${source.nodeId}"` : "";
  const ids = textOf(listOf([...new Set(writers.map((task) => `"${nodeIdOf(task)}"`))], null));
  const message = `${source.kind}() has the scope "${source.scope}"${node}, which matches none of ${ids}.`;
  return [{ code: "SCOPE_NEVER_MATCHES", message, instead: "the end of the task's id, as a scope is a suffix." }];
}

/** Why a source would never get the rows that it is meant for. */
export function sourceFaults(source: MountedSource, facts: MountFacts): Fault[] {
  if (source.kind === "eventReceived") return [];
  if (source.table === null) return [unknownTable(source, facts)];
  const writers = facts.tasks.filter(({ table }) => table === source.table);
  return [...untaggedWait(source, writers), ...(facts.opaque ? [] : unmatchedScope(source, writers))];
}
