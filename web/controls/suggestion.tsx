import type { ReactElement } from "react";
import type { Suggestion } from "../../shared/replay/suggestion.ts";
import type { Sentence } from "../../shared/values/sentence.ts";
import { CommandLine } from "./copy.tsx";
import { numbered } from "./numbered.ts";
import { SentenceText } from "./sentence.tsx";

function SuggestionItem({ title, command, template, outcome }: Suggestion): ReactElement {
  const line = command ?? template;
  return (
    <div className="stack suggestion">
      <p>
        <b>{title}.</b> <SentenceText text={outcome} />
        {template !== undefined && <span className="muted"> Fill in the marked values.</span>}
      </p>
      {line !== undefined && <CommandLine command={line} isTemplate={template !== undefined} />}
    </div>
  );
}

/** Commands with where each leads. They are only ever shown. */
export function SuggestionList({
  suggestions,
  caveat,
}: {
  suggestions: Suggestion[];
  caveat?: Sentence;
}): ReactElement {
  const hasLine = suggestions.some(({ command, template }) => (command ?? template) !== undefined);
  return (
    <>
      {numbered(suggestions).map(({ item, key }) => (
        <SuggestionItem key={key} {...item} />
      ))}
      {caveat && hasLine && (
        <p className="muted suggestion-caveat">
          <SentenceText text={caveat} />
        </p>
      )}
    </>
  );
}
