import { type CheckNote, type CheckResult, checkNotes } from "../../../shared/analysis/check/check-result.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { addToGroup } from "../../../shared/values/groups.ts";
import { plural } from "../../../shared/values/preview.ts";
import { listOf, textOf } from "../../../shared/values/sentence.ts";
import { line, paint, table, write, writeJson } from "../terminal.ts";

const COLOURS = { matches: "green", differs: "red", unchecked: "dim" } as const;
const MOST_NAMED = 8;

interface NamedNote extends CheckNote {
  /** The run that has it. */
  name: string;
}

/** What to call each run. Recordings of one page or test file share a label, and so get their ids too. */
export function unmistakableNames(runs: Run[]): string[] {
  const byName = new Map<string, Run[]>();
  for (const run of runs) addToGroup(byName, runName(run), run);
  return runs.map((run) => {
    const name = runName(run);
    return (byName.get(name) as Run[]).length > 1 ? `${name} (${run.id})` : name;
  });
}

function sayResuming(results: CheckResult[]): string | false {
  const would = results.filter(({ resumable }) => resumable === true).length;
  const wouldNot = results.filter(({ resumable }) => resumable === false).length;
  if (wouldNot === 0) return would > 0 && `${plural(would, "unfinished run")} would resume`;
  return `${plural(wouldNot, "unfinished run")} would not resume${would > 0 ? `, and ${would} would` : ""}`;
}

function sayTotals(results: CheckResult[]): string {
  const count = (wanted: CheckResult["verdict"]): number => results.filter(({ verdict }) => verdict === wanted).length;
  const reworded = results.filter(({ prompts }) => prompts.length > 0).length;
  const offRecord = results.filter(({ verdict, againstRecord }) => againstRecord && verdict !== "differs").length;
  const totals = [
    `${count("matches")} match, ${count("differs")} differ, ${count("unchecked")} unchecked`,
    offRecord > 0 && `without --against, ${offRecord} more would differ`,
    reworded > 0 && `prompts change in ${plural(reworded, "run")}`,
    sayResuming(results),
  ];
  return totals.filter((part) => part !== false).join("; ");
}

/** Each note that more than one run has, in the first one's words, under the names of those runs. */
function saySharedNotes(shared: NamedNote[][]): string {
  const notesByNames = new Map<string, string[]>();
  for (const alike of shared) {
    const names = [...new Set(alike.map(({ name }) => name))];
    for (const text of alike[0].lines) addToGroup(notesByNames, textOf(listOf(names, "and", MOST_NAMED)), text);
  }
  const lines = [...notesByNames].flatMap(([names, notes]) => [`For ${names}:`, ...notes.map((note) => `  ${note}`)]);
  return lines.map((text) => line(text)).join("");
}

/** What needs attention comes last, where a terminal leaves the eye. */
export function sayChecks(results: CheckResult[], names: string[]): string {
  const notes = results.map((result, index) => checkNotes(result).map((note) => ({ ...note, name: names[index] })));
  const byTopic = new Map<string, NamedNote[]>();
  for (const note of notes.flat()) if (note.topic !== undefined) addToGroup(byTopic, note.topic, note);
  const shared = [...byTopic.values()].filter((alike) => alike.some(({ name }) => name !== alike[0].name));
  const saidOnce = new Set(shared.flat());

  function tableOf(wanted: CheckResult["verdict"]): string {
    const rows = results.flatMap(({ verdict, message }, index) => {
      if (verdict !== wanted) return [];
      const ownLines = notes[index].filter((note) => !saidOnce.has(note)).flatMap(({ lines }) => lines);
      return [[paint(COLOURS[verdict], verdict), names[index], message], ...ownLines.map((text) => ["", "", text])];
    });
    return table(rows);
  }

  const parts = [tableOf("matches"), saySharedNotes(shared), tableOf("unchecked"), tableOf("differs")];
  return [...parts.filter((part) => part !== ""), line(sayTotals(results))].join(line());
}

/** Prints the results under their `names`, or as JSON with any fields that they add. Where one differs, the exit code is 1. */
export function reportChecks(results: CheckResult[], names: string[], options: { json?: boolean }): Promise<void> {
  if (results.some(({ verdict }) => verdict === "differs")) process.exitCode = 1;
  return options.json ? writeJson({ runs: results }) : write(sayChecks(results, names));
}
