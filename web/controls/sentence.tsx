import { createContext, createElement, type ReactElement, useContext } from "react";
import type { Problem } from "../../shared/values/error.ts";
import type { Sentence, Span } from "../../shared/values/sentence.ts";

/** What a click on a state's, a row's or a task's name does on this screen. */
export const Links = createContext<{
  toRow(seq: number): void;
  toState(id: string, machine?: string): void;
  toTask?(name: string): void;
}>({
  toRow() {},
  toState() {},
});

function SpanText({ span }: { span: Span }): ReactElement | string {
  const { toRow, toState, toTask } = useContext(Links);
  if (typeof span === "string") return span;
  if ("code" in span) return <code>{span.code}</code>;
  if ("task" in span) {
    if (!toTask) return <code>{span.text}</code>;
    return (
      <button type="button" className="link" onClick={() => toTask(span.task)}>
        <code>{span.text}</code>
      </button>
    );
  }
  if ("command" in span) return <code>{span.command}</code>;
  return (
    <button
      type="button"
      className="link"
      onClick={() => ("seq" in span ? toRow(span.seq) : toState(span.state, span.machine))}
    >
      {"seq" in span ? span.text : <code>{span.text}</code>}
    </button>
  );
}

export function SentenceText({ text }: { text: Sentence }): ReactElement {
  return createElement("span", { className: "sentence" }, ...text.map((span) => createElement(SpanText, { span })));
}

export function ProblemText({ problem }: { problem: Problem }): ReactElement {
  return <SentenceText text={problem.text ?? [problem.message]} />;
}
