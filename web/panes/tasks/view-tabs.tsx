import type { ReactElement, ReactNode } from "react";
import "./tasks.css";
import type { RunViewName } from "../../state/address.ts";
import { useCommands } from "../../state/commands.ts";
import { jump } from "../../state/route.ts";

interface ViewTabsProps {
  current: RunViewName;
  /** Shown after the two buttons. */
  children?: ReactNode;
}

const TITLES: [RunViewName, string][] = [
  ["chart", "Chart"],
  ["tasks", "Tasks"],
];

export function ViewTabs({ current, children }: ViewTabsProps): ReactElement {
  const other = current === "chart" ? "tasks" : "chart";
  useCommands(() => [{ title: `Show the ${other}`, keys: ["v"], run: () => jump({ view: other }) }]);
  return (
    <div className="view-tabs row pane">
      <div className="row" role="tablist" aria-label="View">
        {TITLES.map(([view, title]) => (
          <button
            key={view}
            type="button"
            role="tab"
            className="button small"
            aria-selected={view === current}
            onClick={() => jump({ view })}
          >
            {title}
          </button>
        ))}
      </div>
      {children}
    </div>
  );
}
