import { ArrowLeftRight } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import { Compared, type CompareRoute } from "./compared.tsx";
import "./compare.css";
import { SIDES } from "../../../shared/analysis/compare/sides.ts";
import { Link } from "../../controls/link.tsx";
import { Notice } from "../../controls/notice.tsx";
import { runTitle } from "../../controls/run-status.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import { ExportMenu } from "../../panes/header/export-menu.tsx";
import { Header } from "../../panes/header/header.tsx";
import { useCommands } from "../../state/commands.ts";
import { shift } from "../../state/route.ts";
import { useMachine, useRunSession, useSession } from "../../state/run-session.ts";

export function CompareScreen({ route }: { route: CompareRoute }): ReactElement {
  const { at, atB, machine } = route;
  const sessions = { a: useRunSession(route.a, at, machine), b: useRunSession(route.b, atB ?? at, machine) };
  const a = useSession(sessions.a, ({ view }) => view);
  const b = useSession(sessions.b, ({ view }) => view);
  const problemOfA = useSession(sessions.a, ({ problem }) => problem);
  const problemOfB = useSession(sessions.b, ({ problem }) => problem);
  const problem = problemOfA ?? problemOfB;
  const views = useMemo(() => a && b && { a, b }, [a, b]);
  const shown = useMachine(sessions.a);
  const names = [a ? runTitle(a.run) : route.a, b ? runTitle(b.run) : route.b];
  function toggleLink(): void {
    const [seqA, seqB] = SIDES.map((side) => sessions[side].store.getState().moment?.seq ?? -1);
    shift(atB === undefined ? { at: seqA, atB: seqB } : { atB: undefined });
  }
  useCommands(() => [{ title: "Link or unlink the scrubbers", keys: ["l"], run: toggleLink }]);

  const heading = (
    <span className="row">
      <span className="first clip">A {names[0]}</span>
      <Link
        className="copy"
        aria-label="Swap A and B"
        title="Swap A and B"
        to={{ ...route, a: route.b, b: route.a, ...(atB !== undefined && { at: atB, atB: at }) }}
      >
        <ArrowLeftRight size={14} />
      </Link>
      <span className="second clip">B {names[1]}</span>
    </span>
  );
  const actions = (
    <>
      <button type="button" className="button" aria-pressed={atB === undefined} onClick={toggleLink}>
        Linked scrub
      </button>
      {views && <ExportMenu runs={[views.a.run, views.b.run]} machine={shown} />}
    </>
  );
  return (
    <div className="column">
      <Header crumb="compare" title={names.join(" and ")} heading={heading} actions={actions} />
      <main className="column grow">
        {problem ? (
          <Notice
            kind="failed"
            title="These runs can't be compared"
            action={
              <Link className="button" to={{ screen: "home" }}>
                Back to the runs
              </Link>
            }
          >
            <ProblemText problem={problem} />
          </Notice>
        ) : views ? (
          <Compared route={route} sessions={sessions} views={views} />
        ) : (
          <Notice kind="loading" title="Loading both runs" />
        )}
      </main>
    </div>
  );
}
