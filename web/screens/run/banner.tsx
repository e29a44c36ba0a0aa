import { memo, type ReactElement, type ReactNode, useState } from "react";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { type Finding, type FindingKind, needsAttention } from "../../../shared/replay/finding.ts";
import { Link } from "../../controls/link.tsx";
import { numbered } from "../../controls/numbered.ts";
import { ProblemText, SentenceText } from "../../controls/sentence.tsx";
import { SuggestionList } from "../../controls/suggestion.tsx";
import { useIsShortWindow } from "../../controls/use-media.ts";
import { InTimeButton } from "../../panes/what-if/from-here.tsx";
import { jump } from "../../state/route.ts";
import { type RunSession, useSession } from "../../state/run-session.ts";

const TITLES: Partial<Record<FindingKind, string>> = {
  "workflow-failed": "Workflow failed",
  "lint-failed": "Lint failed",
  "fold-failed": "Fold failed",
  denied: "Denied",
  "task-failed": "Task failed",
  orphaned: "Orphaned",
  "out-of-quota": "Out of quota",
  overdue: "Overdue",
  stranded: "Stranded",
  "task-id-reused": "Task id reused",
  "not-resumed": "Not resumed",
  "missed-event": "Missed event",
  "rule-broken": "Rule broken",
  "run-failed": "Failed",
  "actor-failed": "Crashed",
  "timer-lost": "Timer lost",
  "rows-lost": "Rows lost",
  "workflow-changed": "Workflow changed",
};

function toneOf(finding: Finding): string | undefined {
  const { kind } = finding;
  if (!needsAttention(finding)) return undefined;
  return kind.endsWith("failed") || kind === "denied" ? "bad" : "warn";
}

/** What the button says that shows all. Undefined where the first finding with that many suggestions is all there is. */
function moreLabel([first, ...others]: Finding[], suggestionsShown: number): string | undefined {
  const hidden = first?.suggestions?.slice(suggestionsShown).length ?? 0;
  if (suggestionsShown === 0 && hidden > 0) return "What to do";
  return others.length + hidden > 0 ? `${others.length + hidden} more` : undefined;
}

interface ItemProps {
  run: string;
  finding: Finding;
  /** Whether to say which machine it is about. */
  named: boolean;
  /** Without it, all are shown. */
  suggestionsShown: number | undefined;
  /** Every finding's caveat is the same, so only one shows it. */
  showsCaveat: boolean;
  children?: ReactNode;
}

function Item({ run, finding, named, suggestionsShown, showsCaveat, children }: ItemProps): ReactElement {
  const { kind, machine, text, seq, inTimeAfter, subflow, suggestions = [], caveat } = finding;
  return (
    <li className="stack">
      <div className="row">
        <p className="grow">
          {named && machine && <code className="muted">{machine}: </code>}
          {TITLES[kind] && <b className={toneOf(finding)}>{TITLES[kind]}. </b>}
          <SentenceText text={text} />
        </p>
        {seq !== undefined && inTimeAfter !== undefined && <InTimeButton run={run} seq={seq} after={inTimeAfter} />}
        {subflow !== undefined && (
          <Link to={{ screen: "run", run: subflow }} className="button small">
            Open the subflow
          </Link>
        )}
        {children}
      </div>
      <SuggestionList suggestions={suggestions.slice(0, suggestionsShown)} caveat={showsCaveat ? caveat : undefined} />
    </li>
  );
}

/** Why the run is where it is. The most pressing finding leads, and the rest are a click away. */
export const Banner = memo(function Banner({ session, view }: { session: RunSession; view: RunView }): ReactElement {
  // The chart's pane says that there is no machine.
  const findings = useSession(session, ({ why }) => why)?.filter(
    ({ kind }, index) => index === 0 || kind !== "no-machine",
  );
  const check = useSession(session, (state) => state.check);
  const problem = useSession(session, (state) => state.problem);
  const [all, setAll] = useState(false);
  const [dismissed, setDismissed] = useState<RunView["revision"]>(null);
  const { revision } = view;
  const atFirst = useIsShortWindow() ? 0 : 1;
  const more = moreLabel(findings ?? [], atFirst);
  return (
    <>
      {problem && (
        <p className="strip" data-tone="bad" role="alert">
          <b className="bad">This run can't be read any further.</b> <ProblemText problem={problem} />
        </p>
      )}
      {revision && (revision.count !== dismissed?.count || revision.seq !== dismissed.seq) && (
        <div className="strip row" data-tone="warn" role="status">
          <p className="grow">
            <b className="warn">The run changed under you.</b>{" "}
            {revision.kind === "rewound"
              ? `It was rewound: the rows from ${revision.seq} on are gone or new.`
              : `Row ${revision.seq} was replaced, by a retry or a rewind.`}{" "}
            It was folded again from there.
          </p>
          <button type="button" className="button small" onClick={() => setDismissed(revision)}>
            Dismiss
          </button>
        </div>
      )}
      {check?.verdict === "differs" && (
        <div className="strip row" data-tone={view.system ? "warn" : "bad"}>
          <p className="grow">
            {view.system ? (
              <b className="warn">Today's code would not do this.</b>
            ) : (
              <b className="bad">This is not what happened.</b>
            )}{" "}
            {check.message}
          </p>
          <button type="button" className="button small" onClick={() => jump({ at: check.seq })}>
            Go there
          </button>
        </div>
      )}
      <section
        className="strip banner"
        aria-label="Why"
        data-whole={all || undefined}
        data-tone={findings?.[0] && toneOf(findings[0])}
      >
        <ul>
          {!findings?.length && (
            <li>
              <p className="muted">
                {findings ? "There is nothing to report." : "Working out why the run is where it is…"}
              </p>
            </li>
          )}
          {numbered(findings?.slice(0, all ? undefined : 1) ?? []).map(({ item, key }) => (
            <Item
              key={key}
              run={session.run}
              finding={item}
              named={view.machines.length > 1}
              suggestionsShown={all ? undefined : atFirst}
              showsCaveat={item === findings?.find(({ caveat }) => caveat)}
            >
              {key === 0 && more && (
                <button type="button" className="button small" aria-expanded={all} onClick={() => setAll(!all)}>
                  {all ? "Less" : more}
                </button>
              )}
            </Item>
          ))}
        </ul>
      </section>
    </>
  );
});
