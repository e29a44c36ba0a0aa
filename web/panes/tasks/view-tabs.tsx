import type { ReactElement, ReactNode } from "react";
import "./tasks.css";
import { toast } from "../../controls/toast.tsx";
import type { RunViewName } from "../../state/address.ts";
import { useCommands } from "../../state/commands.ts";
import { jump } from "../../state/route.ts";

interface ViewTabsProps {
  current: RunViewName;
  /** Given this, the chart can't be chosen. */
  whyNoChart?: string;
  /** Shown after the two buttons. */
  children?: ReactNode;
}

const TITLES: [RunViewName, string][] = [
  ["chart", "Chart"],
  ["tasks", "Tasks"],
];

export function ViewTabs({ current, whyNoChart, children }: ViewTabsProps): ReactElement {
  const other = current === "chart" ? "tasks" : "chart";
  const isOff = (view: RunViewName): boolean => view === "chart" && view !== current && whyNoChart !== undefined;
  const toggle = (): void => (isOff(other) ? toast(whyNoChart) : jump({ view: other }));
  useCommands(() => [{ title: "Show the chart or the tasks", keys: ["v"], run: toggle }]);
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
            disabled={isOff(view)}
            title={isOff(view) ? whyNoChart : undefined}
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
