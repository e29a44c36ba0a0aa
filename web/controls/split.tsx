import { Fragment, type ReactElement, type ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { preferences } from "../state/preferences.ts";

export interface SplitPane {
  id: string;
  content: ReactNode;
  /** Pixels, or a percentage. The pane without one takes the rest. */
  size?: number | string;
}

/** Panes side by side, or one above the other, that the user can resize. Their sizes are remembered under `id`. */
export function Split({ id, vertical, panes }: { id: string; vertical?: boolean; panes: SplitPane[] }): ReactElement {
  const panelIds = panes.map((pane) => pane.id);
  const remembered = useDefaultLayout({
    id,
    panelIds,
    onlySaveAfterUserInteractions: true,
    storage: preferences,
  });
  return (
    <Group
      id={id}
      orientation={vertical ? "vertical" : "horizontal"}
      defaultLayout={remembered.defaultLayout}
      onLayoutChanged={remembered.onLayoutChanged}
    >
      {panes.map((pane, index) => (
        <Fragment key={pane.id}>
          {index > 0 && <Separator className="separator" aria-label={`Resize the ${pane.id}`} />}
          <Panel
            id={pane.id}
            defaultSize={pane.size}
            minSize={vertical ? 70 : 150}
            style={{ overflow: "hidden", contain: "paint" }}
          >
            {pane.content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
