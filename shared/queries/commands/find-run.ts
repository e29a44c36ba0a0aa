import * as z from "zod/mini";
import type { Run } from "../../runs/run.ts";
import { FoldbackError, type Problem } from "../../values/error.ts";
import { command, say } from "../../values/sentence.ts";
import { query } from "../query.ts";

const MOST_CANDIDATES = 10;
const LEAST_LIKENESS = 0.45;

function letterPairs(text: string): Set<string> {
  const padded = ` ${text.toLowerCase()}`;
  return new Set(Array.from(text, (_, index) => padded.slice(index, index + 2)));
}

/** From 0 to 1: the share of letter pairs that two names have in common. A name that holds the other counts as 0.9. */
function likeness(wanted: string, name: string): number {
  const wantedPairs = letterPairs(wanted);
  const pairs = letterPairs(name);
  const shared = [...wantedPairs].filter((pair) => pairs.has(pair)).length;
  const holdsWanted = name.toLowerCase().includes(wanted.toLowerCase());
  return Math.max((2 * shared) / (wantedPairs.size + pairs.size), holdsWanted ? 0.9 : 0);
}

function nearestRuns(runs: Run[], name: string): Run[] {
  return runs
    .map((run) => ({ run, score: Math.max(likeness(name, run.id), likeness(name, run.label ?? "")) }))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score)
    .map(({ run }) => run);
}

function candidateLines(runs: Run[]): string {
  const lines = runs.slice(0, MOST_CANDIDATES).map(({ id, label }) => (label ? `${id}  (${label})` : id));
  if (runs.length > MOST_CANDIDATES) lines.push(`and ${runs.length - MOST_CANDIDATES} more`);
  return lines.map((line) => `\n  ${line}`).join("");
}

function runNamed(runs: Run[], name: string): Run {
  const exact = runs.filter(({ id, label }) => label === name || id === name);
  const matches = exact.length > 0 ? exact : runs.filter(({ id }) => name !== "" && id.startsWith(name));
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) {
    throw new FoldbackError("RUN_AMBIGUOUS", `"${name}" fits several runs. Choose one:${candidateLines(matches)}`);
  }
  const near = nearestRuns(runs, name);
  const hint =
    near.length > 0 ? say`Did you mean:${candidateLines(near)}` : say`${command("foldback runs")} lists them.`;
  throw new FoldbackError("RUN_NOT_FOUND", say`There is no run "${name}". ${hint}`);
}

/** Fails where there is nothing to list. A source that can't be read beside one that can is among the `problems`. */
export const listRuns = query({}, ({ reader }) => reader.list());

/** `name` is an id, a label, or the start of only one id. The list is read only where it is no id. */
export const findRun = query(
  { name: z.string() },
  async ({ reader }, { name }): Promise<{ run: Run; problems: Problem[] }> => {
    const record = await reader.record(name).catch(() => undefined);
    if (record) return { run: record.run, problems: [] };
    const { runs, problems } = await reader.list();
    return { run: runNamed(runs, name), problems };
  },
);
