import { type Finding, needsAttention } from "../../../shared/replay/finding.ts";
import { isLoadFailure } from "../../../shared/replay/run-error.ts";
import type { Suggestion } from "../../../shared/replay/suggestion.ts";
import { textOf } from "../../../shared/values/sentence.ts";
import { refuseUnloaded } from "../run-errors.ts";
import { type CommonOptions, Session } from "../session.ts";
import { type Colour, line, paint, write, writeJson } from "../terminal.ts";
import { uncertainMachines } from "../uncertain.ts";

function colourOf(finding: Finding): Colour {
  if (finding.kind === "final") return "green";
  return needsAttention(finding) ? "yellow" : "blue";
}

function suggestionText({ title, command, template, outcome }: Suggestion): string {
  const typed = command ?? template;
  const heading = template === undefined ? title : `${title}, with the <placeholders> filled in`;
  const told = line("  ", paint("bold", `${heading}:`), " ", textOf(outcome));
  return typed === undefined ? told : told + line(`    ${typed}`);
}

function findingText(finding: Finding, namesMachine: boolean): string {
  const { kind, machine, message, suggestions = [], location } = finding;
  const label = namesMachine && machine !== null ? `${kind} (${machine})` : kind;
  const heading = line(paint(colourOf(finding), label), ": ", message);
  const place = location ? line(paint("dim", `  at ${location.file}:${location.line}`)) : "";
  return heading + place + suggestions.map(suggestionText).join("");
}

export async function why(name: string, options: CommonOptions): Promise<void> {
  const session = Session.open(options);
  const { id: run } = await session.find(name);
  const { json, findings, hasSeveralMachines, error } = await session.queries.why({ run, machine: options.machine });
  if (options.json) {
    await writeJson(json);
    return refuseUnloaded(error);
  }
  // What the record says is worth printing even where the workflow won't load.
  const shown = findings.filter(({ kind }) => kind !== "workflow-failed" || !error || !isLoadFailure(error));
  const caveat = findings.find((finding) => finding.caveat)?.caveat;
  const texts = shown.map((finding) => findingText(finding, hasSeveralMachines));
  await write(uncertainMachines(json.uncertain) + texts.join("") + (caveat ? line(paint("dim", textOf(caveat))) : ""));
  refuseUnloaded(error);
}
