import { Fragment, type ReactElement, useEffect } from "react";
import type { ProjectListing } from "../../shared/queries/server-api.ts";
import { Link } from "../controls/link.tsx";
import { Notice } from "../controls/notice.tsx";
import { numbered } from "../controls/numbered.ts";
import { ProblemText } from "../controls/sentence.tsx";
import { WaysToRecord } from "../controls/ways-to-record.tsx";
import { Header } from "../panes/header/header.tsx";
import { useProject } from "../state/project.ts";
import { shift, useRoute } from "../state/route.ts";

/** Goes on to what the command line named, or else to the latest run. */
function openFirstScreen({ runs, file, run }: ProjectListing): void {
  // A user who has come here by a link wants the runs, even where there are none.
  const prefersMachines = !useRoute.getState().hasNavigated && (file !== null || runs.length === 0);
  if (prefersMachines) {
    shift({ screen: "machines", file: file ?? undefined });
  } else if (runs.length > 0) {
    const latest = runs.reduce((best, each) => (each.updatedAt > best.updatedAt ? each : best));
    shift({ screen: "run", run: run ?? latest.id });
  }
}

function NoRuns({ problems, recordPath }: ProjectListing): ReactElement {
  const toMachines = (
    <Link to={{ screen: "machines" }} className="button primary">
      See the machines
    </Link>
  );
  if (problems.length === 0) {
    return (
      <Notice
        title="No runs yet"
        action={
          <>
            {toMachines}
            <WaysToRecord path={recordPath} />
          </>
        }
      >
        A run appears here as soon as it starts. You can also simulate a machine, or bring a run with{" "}
        <code>foldback import</code>.
      </Notice>
    );
  }
  return (
    <Notice kind="failed" title="The runs can't be read" action={toMachines}>
      {numbered(problems).map(({ item, key }) => (
        <Fragment key={key}>
          {key > 0 && <br />}
          <ProblemText problem={item} />
        </Fragment>
      ))}
    </Notice>
  );
}

export function HomeScreen(): ReactElement {
  const listing = useProject((state) => state.listing);
  useEffect(() => {
    if (listing) openFirstScreen(listing);
  }, [listing]);
  const isEmpty = listing?.runs.length === 0;
  return (
    <div className="column">
      <Header title={isEmpty ? "No runs" : "Runs"} />
      <main className="grow">
        {isEmpty ? <NoRuns {...listing} /> : <Notice kind="loading" title="Reading the project" />}
      </main>
    </div>
  );
}
