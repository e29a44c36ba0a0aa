import type { ReactElement, ReactNode } from "react";
import "./detail.css";

export function DetailPane({ children, footer }: { children: ReactNode; footer?: ReactNode }): ReactElement {
  return (
    <aside className="column pane" aria-label="Details">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard. */}
      <div className="detail stack grow scroll" tabIndex={0}>
        {children}
      </div>
      {footer}
    </aside>
  );
}
