import type { ReactElement } from "react";
import type { GuardAnswers } from "../../../shared/machine/guard-answers.ts";
import "./what-if.css";

interface GuardQuestionsProps {
  answers: GuardAnswers;
  onChange(answers: GuardAnswers): void;
}

/** A yes or a no for each guard that has no code. */
export function GuardQuestions({ answers, onChange }: GuardQuestionsProps): ReactElement | null {
  const names = Object.keys(answers);
  if (names.length === 0) return null;
  return (
    <div className="stack">
      <span className="caption">Guards without an implementation</span>
      {names.map((name) => (
        <fieldset key={name} className="row guard-question" aria-label={name}>
          <span className="grow clip mono">{name}</span>
          {[true, false].map((answer) => (
            <button
              key={String(answer)}
              type="button"
              className="button small"
              aria-pressed={Boolean(answers[name]) === answer}
              onClick={() => onChange({ ...answers, [name]: answer })}
            >
              {answer ? "Yes" : "No"}
            </button>
          ))}
        </fieldset>
      ))}
    </div>
  );
}
