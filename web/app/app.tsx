import { Component, type ReactElement, type ReactNode } from "react";
import "../controls/controls.css";
import "./shell.css";
import { hasCode, messageOf } from "../../shared/values/error.ts";
import { Notice } from "../controls/notice.tsx";
import { Toast } from "../controls/toast.tsx";
import { chartCommand } from "../panes/chart/commands.ts";
import { CompareScreen } from "../screens/compare/compare-screen.tsx";
import { HomeScreen } from "../screens/home.tsx";
import { MachinesScreen } from "../screens/machines/machines-screen.tsx";
import { RunScreen } from "../screens/run/run-screen.tsx";
import { TokenNeededScreen } from "../screens/token-needed.tsx";
import { can } from "../state/abilities.ts";
import { useCommands, useOverlay } from "../state/commands.ts";
import { useProject } from "../state/project.ts";
import { go, useRoute } from "../state/route.ts";
import { Overlays } from "./overlays.tsx";
import { setTheme, THEMES } from "./theme.ts";

function Screen(): ReactElement {
  const route = useRoute((state) => state.route);
  const needsToken = useProject((state) => hasCode(state.trouble, "TOKEN_NEEDED"));
  if (needsToken) return <TokenNeededScreen />;
  if (route.screen === "run") return <RunScreen route={route} />;
  if (route.screen === "compare") return <CompareScreen key={JSON.stringify([route.a, route.b])} route={route} />;
  return route.screen === "machines" ? <MachinesScreen route={route} /> : <HomeScreen />;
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
    ...(can.browse ? [{ title: "Go to the machines", run: () => go({ screen: "machines" }) }] : []),
    ...(can.save ? [{ title: "Record an app", run: () => useOverlay.setState({ shown: "record" }) }] : []),
    ...THEMES.map((theme) => ({ title: `Use the ${theme} theme`, run: () => setTheme(theme) })),
  ]);
  return (
    <Boundary>
      <Screen />
      <Overlays />
      <Toast />
    </Boundary>
  );
}
