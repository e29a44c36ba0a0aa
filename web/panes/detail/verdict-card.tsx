import type { ReactElement, ReactNode } from "react";
import type { GuardTrial, Verdict } from "../../../shared/analysis/explain/verdict.ts";
import { Excerpt, FileLine } from "../../controls/excerpt.tsx";
import { FATE_LOOKS, FateMark } from "../../controls/fate.tsx";
import { numbered } from "../../controls/numbered.ts";
import { SentenceText } from "../../controls/sentence.tsx";

function Guard({ trial: { name, passed, code, reads, moreReads, location } }: { trial: GuardTrial }): ReactElement {
  return (
    <li>
      <div className="stack">
        <span>
          <code>{name}</code> said <b className={passed ? "good" : "warn"}>{passed ? "yes" : "no"}</b>
        </span>
        {code && <pre className="code-block">{code}</pre>}
        {reads.map(({ path, value }) => (
          <code key={path}>
            <span className="muted">{path} =</span> {value}
          </code>
        ))}
        {moreReads > 0 && <span className="muted">and {moreReads} more</span>}
        {location && <FileLine location={location} />}
      </div>
    </li>
  );
}

interface VerdictCardProps {
  verdict: Verdict;
  action?: ReactNode;
  opensGuards?: boolean;
}

export function VerdictCard({ verdict, action, opensGuards }: VerdictCardProps): ReactElement {
  const { fate, headline, text, steps, guards, location } = verdict;
  const { tone } = FATE_LOOKS[fate];
  const trials = (
    <ol>
      {numbered(guards).map(({ item, key }) => (
        <Guard key={key} trial={item} />
      ))}
    </ol>
  );
  const showsSteps = steps.length > 1 || steps.some((step) => step.transitions.length > 1);
  return (
    <div className="card verdict" data-tone={tone} data-fate={fate}>
      <h3 className={`row ${tone}`}>
        <FateMark fate={fate} />
        {headline}
      </h3>
      <p>
        <SentenceText text={text} />
      </p>
      {showsSteps && (
        <ol aria-label="Microsteps">
          {numbered(steps).map(({ item, key }) => (
            <li key={key}>
              <SentenceText text={item.text} />
            </li>
          ))}
        </ol>
      )}
      {location && (fate === "failed" ? <Excerpt location={location} /> : <FileLine location={location} />)}
      {fate === "blocked" && trials}
      {fate !== "blocked" && guards.length > 0 && (
        <details open={opensGuards}>
          <summary className="muted">Guards tried: {guards.length}</summary>
          {trials}
        </details>
      )}
      {action}
    </div>
  );
}
