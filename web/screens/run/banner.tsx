import { memo, type ReactElement, type ReactNode, useState } from "react";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import type { Finding } from "../../../shared/replay/finding.ts";
import { CALM_KINDS, type FindingKind } from "../../../shared/replay/finding.ts";
import { CommandLine } from "../../controls/copy.tsx";
import { numbered } from "../../controls/numbered.ts";
import { ProblemText, SentenceText } from "../../controls/sentence.tsx";
import { InTimeButton } from "../../panes/what-if/from-here.tsx";
import { jump } from "../../state/route.ts";
import { type RunSession, useSession } from "../../state/run-session.ts";

const TITLES: Partial<Record<FindingKind, string>> = {
  "workflow-failed": "Workflow failed",
  "lint-failed": "Lint failed",
  "fold-failed": "Fold failed",
  stranded: "Stranded",
  "task-id-reused": "Task id reused",
  "not-resumed": "Not resumed",
  "missed-event": "Missed event",
  "rule-broken": "Rule broken",
  "run-failed": "Failed",
};

function toneOf(kind: FindingKind): string | undefined {
  if (CALM_KINDS.includes(kind)) return undefined;
  return kind.endsWith("failed") ? "bad" : "warn";
}

function commandsOf({ command, awaits = [] }: Finding): string[] {
  const commands = [command, ...awaits.map((awaited) => awaited.command)];
  return [...new Set(commands)].filter((each) => each !== undefined);
}

/** How many findings and commands are folded away, when only the first of each is shown. */
function hiddenCount([first, ...others]: Finding[]): number {
  return first ? others.length + commandsOf(first).slice(1).length : 0;
}

interface ItemProps {
  run: string;
  finding: Finding;
  /** Whether to say which machine it is about. */
  named: boolean;
  commands: string[];
  children?: ReactNode;
}

function Item({
  run,
  finding: { kind, machine, text, seq, inTimeAfter },
  named,
  commands,
  children,
}: ItemProps): ReactElement {
  return (
    <li className="stack">
      <div className="row">
        <p className="grow">
          {named && machine && <code className="muted">{machine}: </code>}
          {TITLES[kind] && <b className={toneOf(kind)}>{TITLES[kind]}. </b>}
          <SentenceText text={text} />
        </p>
        {seq !== undefined && inTimeAfter !== undefined && <InTimeButton run={run} seq={seq} after={inTimeAfter} />}
        {children}
      </div>
      {commands.map((command) => (
        <CommandLine key={command} command={command} />
      ))}
    </li>
  );
}

/** Why the run is where it is. The most pressing finding leads, and the rest are a click away. */
export const Banner = memo(function Banner({ session, view }: { session: RunSession; view: RunView }): ReactElement {
  const findings = useSession(session, ({ why }) => why);
  const check = useSession(session, (state) => state.check);
  const problem = useSession(session, (state) => state.problem);
  const [all, setAll] = useState(false);
  const [dismissed, setDismissed] = useState<RunView["revision"]>(null);
  const { revision } = view;
  const more = hiddenCount(findings ?? []);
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
        <div className="strip row" data-tone="bad">
          <p className="grow">
            <b className="bad">This is not what happened.</b> {check.message}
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
        data-tone={findings?.[0] && toneOf(findings[0].kind)}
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
              commands={commandsOf(item).slice(0, all ? undefined : 1)}
            >
              {key === 0 && more > 0 && (
                <button type="button" className="button small" aria-expanded={all} onClick={() => setAll(!all)}>
                  {all ? "Less" : `${more} more`}
                </button>
              )}
            </Item>
          ))}
        </ul>
      </section>
    </>
  );
});
