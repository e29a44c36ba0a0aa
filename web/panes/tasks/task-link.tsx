import type { ReactElement, ReactNode } from "react";
import { jump } from "../../state/route.ts";

/** Shows a task in the details pane: its last attempt, unless one is named. */
export function TaskLink(props: { name: string; attempt?: number; children?: ReactNode }): ReactElement {
  const { name, attempt, children = <code>{name}</code> } = props;
  return (
    <button type="button" className="link task-link" onClick={() => jump({ task: name, attempt })}>
      {children}
    </button>
  );
}
