import type { FindingDraft } from "../../replay/finding.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunAccess, RunFacts } from "../../replay/runtime.ts";
import type { Remedy, Suggestion } from "../../replay/suggestion.ts";
import { plural } from "../../values/preview.ts";
import { type Sentence, say } from "../../values/sentence.ts";

const MOST_REMEDIES = 8;

const keyOf = (remedy: Remedy): string => JSON.stringify(remedy, Object.keys(remedy).sort());

function hasLine({ command, template }: Suggestion): boolean {
  return command !== undefined || template !== undefined;
}

function sayUnlisted(count: number): Sentence {
  return count > 0 ? say` The commands leave out ${plural(count, "more way")} to go on.` : [];
}

/** Turns each draft's remedies into commands. Those that can be run come before those that can't. */
export async function withSuggestions<Draft extends FindingDraft>(
  replay: Replay,
  drafts: Draft[],
  facts: RunFacts,
  access: RunAccess,
): Promise<Draft[]> {
  const hasRemedies = drafts.some(({ remedies }) => remedies?.length);
  const commands = hasRemedies ? await replay.program.commands?.(replay, access) : undefined;

  async function suggestFor(draft: Draft): Promise<Draft> {
    const remedies = [...new Map(draft.remedies?.map((remedy) => [keyOf(remedy), remedy]))];
    const made = new Map<string, Suggestion | undefined>();
    for (const [key, remedy] of remedies.slice(0, MOST_REMEDIES)) made.set(key, await commands?.suggest(remedy, facts));
    const own = [...made.values()].filter((suggestion) => suggestion !== undefined);
    const all = [...(draft.suggestions ?? []), ...own];
    const awaits = draft.awaits?.map(({ remedy, ...awaited }) => {
      const { command, template } = (remedy && made.get(keyOf(remedy))) ?? {};
      return { ...awaited, command, template };
    });
    if (all.length === 0) return { ...draft, awaits, suggestions: undefined };
    const suggestions = [...all.filter(hasLine), ...all.filter((suggestion) => !hasLine(suggestion))];
    const text = say`${draft.text}${sayUnlisted(remedies.length - made.size)}`;
    return { ...draft, text, awaits, suggestions, caveat: own.some(hasLine) ? commands?.caveat : draft.caveat };
  }

  const suggested: Draft[] = [];
  for (const draft of drafts) suggested.push(await suggestFor(draft));
  return suggested;
}
