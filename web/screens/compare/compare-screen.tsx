import { ArrowLeftRight } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import { Compared } from "./compared.tsx";
import "./compare.css";
import { editSideOf, runIdOf } from "../../../shared/runs/edit-side.ts";
import { Link } from "../../controls/link.tsx";
import { Notice } from "../../controls/notice.tsx";
import { runTitle } from "../../controls/run-status.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import { ExportMenu } from "../../panes/header/export-menu.tsx";
import { Header } from "../../panes/header/header.tsx";
import { useCommands } from "../../state/commands.ts";
import { useMachine, useRunSession, useSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { type CompareRoute, usePlayheads } from "./use-playheads.ts";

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
  const names = [a ? runTitle(a.run) : runIdOf(route.a), b ? runTitle(b.run) : runIdOf(route.b)];
  const { value: comparison, problem: failure } = useAnswer(
    a?.loaded && b?.loaded ? JSON.stringify([a.run.id, b.run.id]) : null,
    useMemo(() => [views, machine], [views, machine]),
    () => queries.compare({ a: route.a, b: route.b, machine }),
    2,
  );
  const playheads = usePlayheads(route, views, comparison?.segments);
  const { isLinked, toggleLink } = playheads;
  useCommands(() => [{ title: "Link or unlink the scrubbers", keys: ["l"], run: toggleLink }]);

  const heading = (
    <span className="row compare-names">
      <span className="first clip" title={names[0]}>
        A {names[0]}
      </span>
      <Link
        className="copy"
        aria-label="Swap A and B"
        title="Swap A and B"
        to={{ ...route, a: route.b, b: route.a, ...(atB !== undefined && { at: atB, atB: at }) }}
      >
        <ArrowLeftRight size={14} />
      </Link>
      <span className="second clip" title={names[1]}>
        B {names[1]}
      </span>
    </span>
  );
  const actions = (
    <>
      <button type="button" className="button" aria-pressed={isLinked} onClick={toggleLink}>
        Linked scrub
      </button>
      {views && !editSideOf(route.a) && <ExportMenu runs={[views.a.run, views.b.run]} machine={shown} />}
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
          <Compared {...{ route, sessions, views, comparison, playheads }} problem={failure} />
        ) : (
          <Notice kind="loading" title="Loading both runs" />
        )}
      </main>
    </div>
  );
}
