import { Fragment, type ReactElement, type ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { report } from "../state/worker/queries.ts";

export interface Part {
  id: string;
  content: ReactNode;
  /** Pixels, or a percentage. The part without one takes the rest. */
  size?: number | string;
}

const NOWHERE = { getItem: () => null, setItem: () => {} };

/** Panes side by side, or one above the other, that the user can resize. Their sizes are remembered under `id`. */
export function Split({ id, vertical, parts }: { id: string; vertical?: boolean; parts: Part[] }): ReactElement {
  const panelIds = parts.map((part) => part.id);
  const remembered = useDefaultLayout({
    id,
    panelIds,
    onlySaveAfterUserInteractions: true,
    storage: report ? NOWHERE : localStorage,
  });
  return (
    <Group
      id={id}
      orientation={vertical ? "vertical" : "horizontal"}
      defaultLayout={remembered.defaultLayout}
      onLayoutChanged={remembered.onLayoutChanged}
    >
      {parts.map((part, index) => (
        <Fragment key={part.id}>
          {index > 0 && <Separator className="separator" aria-label={`Resize the ${part.id}`} />}
          <Panel
            id={part.id}
            defaultSize={part.size}
            minSize={vertical ? 70 : 150}
            style={{ overflow: "hidden", contain: "paint" }}
          >
            {part.content}
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}
