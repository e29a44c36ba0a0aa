import { RotateCcw } from "lucide-react";
import { type ReactElement, type ReactNode, useEffect } from "react";
import { Link } from "../../controls/link.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import { can } from "../../state/abilities.ts";
import { useOverlay } from "../../state/commands.ts";
import { useProject } from "../../state/project.ts";
import { useRoute } from "../../state/route.ts";
import { EditNotice } from "../edit/edit-notice.tsx";

interface HeaderProps {
  /** Between the project's name and the title. */
  crumb?: string;
  title: string;
  heading?: ReactNode;
  badges?: ReactNode;
  actions?: ReactNode;
}

export function Header({ crumb, title, heading = title, badges, actions }: HeaderProps): ReactElement {
  const project = useProject(({ name }) => name);
  const trouble = useProject((state) => state.trouble);
  const onMachines = useRoute(({ route }) => route.screen === "machines");
  useEffect(() => {
    document.title = `${title} · Foldback`;
  }, [title]);
  return (
    <header>
      <div className="header row pane">
        <span className="brand row">
          <RotateCcw size={15} strokeWidth={2.75} className="first" />
          foldback
        </span>
        {can.browse && (
          <nav className="row" aria-label="Screens">
            <Link to={{ screen: "home" }} aria-current={onMachines ? undefined : "page"}>
              Runs
            </Link>
            <Link to={{ screen: "machines" }} aria-current={onMachines ? "page" : undefined}>
              Machines
            </Link>
          </nav>
        )}
        <div className="header-title row grow">
          <span className="muted clip roomy">
            {[project, crumb].flatMap((name) => (name ? `${name} / ` : [])).join("")}
          </span>
          <h1 className="clip">{heading}</h1>
          {badges}
        </div>
        <div className="header-actions row">
          {actions}
          <button
            type="button"
            className="button muted"
            title="Commands"
            onClick={() => useOverlay.setState({ shown: "palette" })}
          >
            {navigator.platform.startsWith("Mac") ? "⌘K" : "Ctrl K"}
          </button>
        </div>
      </div>
      {trouble && (
        <p className="strip" data-tone="bad" role="alert">
          <b className="bad">Disconnected.</b> <ProblemText problem={trouble} /> What you see may be out of date.
        </p>
      )}
      {can.browse && <EditNotice />}
    </header>
  );
}
