import { Component, type ReactElement, type ReactNode, useEffect } from "react";
import { SentenceText } from "../controls/sentence.tsx";
import "../controls/controls.css";
import "./shell.css";
import { messageOf } from "../../shared/values/error.ts";
import { Link } from "../controls/link.tsx";
import { Notice } from "../controls/notice.tsx";
import { Toast } from "../controls/toast.tsx";
import { chartCommand } from "../panes/chart/commands.ts";
import { Header } from "../panes/header/header.tsx";
import { CompareScreen } from "../screens/compare/compare-screen.tsx";
import { MachinesScreen } from "../screens/machines/machines-screen.tsx";
import { RunScreen } from "../screens/run/run-screen.tsx";
import { useCommands, useOverlay } from "../state/commands.ts";
import { useProject } from "../state/project.ts";
import { go, shift, useRoute } from "../state/route.ts";
import { report } from "../state/worker/queries.ts";
import { Overlays } from "./overlays.tsx";

function setTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
  if (!report) localStorage.setItem("theme", theme);
}

if (!report) setTheme(localStorage.getItem("theme") ?? "system");

/** Only the first address chooses the Machines screen for the user; after that, Runs means runs. */
let arriving = useRoute.getState().route.screen === "home";

function Home(): ReactElement {
  const listing = useProject((state) => state.listing);
  useEffect(() => {
    if (!listing) return;
    const { runs, file, run } = listing;
    const latest = runs.reduce((best, each) => (each.updatedAt > best.updatedAt ? each : best), runs[0]);
    if (arriving && (file !== null || runs.length === 0)) shift({ screen: "machines", file: file ?? undefined });
    else if (latest) shift({ screen: "run", run: run ?? latest.id });
    arriving = false;
  }, [listing]);
  const machines = (
    <Link to={{ screen: "machines" }} className="button primary">
      See the machines
    </Link>
  );
  return (
    <div className="column">
      <Header title={listing?.runs.length === 0 ? "No runs" : "Runs"} />
      <main className="grow">
        {listing?.runs.length !== 0 ? (
          <Notice kind="loading" title="Reading the project" />
        ) : listing.problems.length > 0 ? (
          <Notice kind="failed" title="The runs can't be read" action={machines}>
            <SentenceText
              text={listing.problems.flatMap(({ text, message }) => [...(text ?? [message]), "\n"]).slice(0, -1)}
            />
          </Notice>
        ) : (
          <Notice title="No runs yet" action={machines}>
            A run appears here as soon as it starts. You can also simulate a machine, or bring a run with{" "}
            <code>foldback import</code>.
          </Notice>
        )}
      </main>
    </div>
  );
}

function Screen(): ReactElement {
  const route = useRoute((state) => state.route);
  if (route.screen === "run") return <RunScreen route={route} />;
  if (route.screen === "compare") return <CompareScreen key={JSON.stringify([route.a, route.b])} route={route} />;
  return route.screen === "machines" ? <MachinesScreen route={route} /> : <Home />;
}

class Boundary extends Component<{ children: ReactNode }, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.message === undefined) return this.props.children;
    return (
      <Notice kind="failed" title="This page has stopped">
        {`${this.state.message}\nNothing was changed. Reload to go on from the same place.`}
      </Notice>
    );
  }
}

export function App(): ReactElement {
  useCommands(() => [
    { title: "Fit the chart", keys: ["0"], run: () => chartCommand("fit") },
    { title: "Zoom the chart in", keys: ["+", "="], run: () => chartCommand("zoomIn") },
    { title: "Zoom the chart out", keys: ["-"], run: () => chartCommand("zoomOut") },
    { title: "Find a state", keys: ["f"], run: () => chartCommand("search") },
    { title: "List the keys", keys: ["?"], run: () => useOverlay.setState({ shown: "keys" }) },
    ...(report ? [] : [{ title: "Go to the machines", run: () => go({ screen: "machines" }) }]),
    ...["light", "dark", "system"].map((theme) => ({ title: `Use the ${theme} theme`, run: () => setTheme(theme) })),
  ]);
  return (
    <Boundary>
      <Screen />
      <Overlays />
      <Toast />
    </Boundary>
  );
}
