import { MiniMap, type Node, type NodeProps, ReactFlow, useNodesData, type Viewport } from "@xyflow/react";
import { memo, type ReactElement, useMemo } from "react";
import { useStore } from "zustand";
import { numbered } from "../../controls/numbered.ts";
import { Arrows } from "./arrows.tsx";
import type { Size } from "./layout/box.ts";
import type { Figure, Layout } from "./layout/lay-out.ts";
import type { ChartLink } from "./link.ts";
import { useControls, useMarks } from "./marks.ts";
import { PillLabel } from "./pill.tsx";
import { StateBox } from "./state-box.tsx";
import { fitted, MAX_ZOOM, MIN_ZOOM } from "./viewport.ts";
import "@xyflow/react/dist/base.css";

/** The whole chart is one node, as nothing in it is dragged or connected: React Flow pans, zooms and maps it. */
type DrawingNode = Node<{ layout: Layout }>;

/** Its parts are keyed by their order, so that a step to another actor's chart uses the same elements again. */
const Drawing = memo(function Drawing({ data: { layout } }: NodeProps<DrawingNode>): ReactElement {
  const [root] = layout.figures.values();
  return (
    <>
      <StateBox figure={root} origin={root.box} region={false} />
      <Arrows layout={layout} />
      {numbered(layout.arrows).map(({ item: { pill, box }, key }) => (
        <PillLabel key={key} pill={pill} at={box} />
      ))}
    </>
  );
});

function MapBox({ figure: { state, box, children } }: { figure: Figure }): ReactElement {
  const { mark } = useMarks(({ active, lint }) => {
    if (children.length > 0) return { mark: "open" };
    return { mark: active.has(state.id) ? "active" : lint.severities.get(state.id) };
  });
  return <rect {...box} rx={8} className="chart-map-box" data-mark={mark} />;
}

const MapDrawing = memo(function MapDrawing({ id }: { id: string }): ReactElement {
  const figures = useNodesData<DrawingNode>(id)?.data.layout.figures.values() ?? [];
  return (
    <g>
      {[...figures].map((figure) => (
        <MapBox key={figure.state.id} figure={figure} />
      ))}
    </g>
  );
});

const NODE_TYPES = { drawing: Drawing };
const PRO_OPTIONS = { hideAttribution: true };
const MAP = { width: 150, height: 96 };
/** The map shows once the chart is this much larger than its pane. */
const MAP_FROM = 1.3;
/** In a lower pane the map would hide the states that are being followed. */
const LEAST_PANE_HEIGHT = 2.5 * MAP.height;

interface CanvasProps {
  layout: Layout;
  pane: Size;
  link: ChartLink;
}

export const Canvas = memo(function Canvas({ layout, pane, link }: CanvasProps): ReactElement {
  const { select } = useControls();
  const fit = useMemo(() => fitted(layout, pane), [layout, pane]);
  const viewport = useStore(link, (view) => view.viewport) ?? fit;
  const nodes = useMemo((): DrawingNode[] => {
    const { width, height } = layout;
    return [{ id: "chart", type: "drawing", position: { x: 0, y: 0 }, width, height, data: { layout } }];
  }, [layout]);
  const move = (next: Viewport): void => {
    // React Flow also reports the views that it is handed.
    const hasMoved = next.x !== viewport.x || next.y !== viewport.y || next.zoom !== viewport.zoom;
    if (hasMoved) link.setState({ viewport: next });
  };
  const overflow = Math.max(layout.width / pane.width, layout.height / pane.height) * viewport.zoom;
  const showsMap = overflow > MAP_FROM && pane.height >= LEAST_PANE_HEIGHT;
  return (
    <ReactFlow
      nodes={nodes}
      nodeTypes={NODE_TYPES}
      viewport={viewport}
      defaultViewport={viewport}
      onViewportChange={move}
      onPaneClick={() => select(null)}
      minZoom={MIN_ZOOM}
      maxZoom={MAX_ZOOM}
      paneDragThreshold={3}
      zoomOnDoubleClick={false}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      elementsSelectable={false}
      disableKeyboardA11y
      deleteKeyCode={null}
      selectionKeyCode={null}
      multiSelectionKeyCode={null}
      panActivationKeyCode={null}
      zoomActivationKeyCode={null}
      proOptions={PRO_OPTIONS}
    >
      {showsMap && <MiniMap {...MAP} nodeComponent={MapDrawing} ariaLabel="Map of the chart" pannable />}
    </ReactFlow>
  );
});
