import {
  FoldVertical,
  LocateFixed,
  type LucideIcon,
  Maximize,
  Minus,
  Plus,
  Search,
  UnfoldVertical,
  Zap,
} from "lucide-react";
import { memo, type ReactElement, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { useStable } from "../../controls/use-stable.ts";
import { type ChartCommand, onChartCommand } from "./commands.ts";
import { type ChartLink, setOpen, showActions, useShowsActions } from "./link.ts";
import { useControls } from "./marks.ts";
import { ChartSearch } from "./search.tsx";
import type { Camera } from "./use-camera.ts";

const ZOOM_STEP = 1.3;

interface ToolbarProps {
  link: ChartLink;
  camera: Camera;
  /** Whether there are active states to follow. */
  running: boolean;
}

const ToolIcon = memo(function ToolIcon({ Icon }: { Icon: LucideIcon }): ReactElement {
  return <Icon size={14} aria-hidden />;
});

function tool(name: string, Icon: LucideIcon, onClick: () => void, pressed?: boolean): ReactElement {
  return (
    <button type="button" aria-label={name} title={name} aria-pressed={pressed} onClick={onClick}>
      <ToolIcon Icon={Icon} />
    </button>
  );
}

export const Toolbar = memo(function Toolbar({ link, camera, running }: ToolbarProps): ReactElement {
  const { outline, select } = useControls();
  const following = useStore(link, (view) => view.following);
  const showsActions = useShowsActions();
  // Another machine starts with its search closed.
  const [searchedMachine, setSearchedMachine] = useState<string>();
  const machine = outline.chart.states[0].id;
  const searching = searchedMachine === machine;
  const setSearching = (isOn: boolean): void => setSearchedMachine(isOn ? machine : undefined);
  const bar = useRef<HTMLDivElement>(null);
  const obey = useStable((command: ChartCommand) => {
    if (command === "search") setSearching(true);
    else if (command === "fit") link.setState({ viewport: null });
    else camera.zoom(command === "zoomIn" ? ZOOM_STEP : 1 / ZOOM_STEP);
  });
  useEffect(() => onChartCommand(link, obey), [link, obey]);

  const closeSearch = (): void => {
    setSearching(false);
    bar.current?.querySelector("button")?.focus();
  };
  const containers = outline.containers.map(({ id }) => id);
  const setAllOpen = (open: boolean): void => {
    setOpen(link, containers, open);
    obey("fit");
  };
  return (
    <>
      <div className="chart-toolbar" ref={bar}>
        {tool("Find in the chart", Search, () => setSearching(!searching), searching)}
        {running &&
          tool("Follow the active state", LocateFixed, () => link.setState({ following: !following }), following)}
        {outline.hasActions && tool("Show actions", Zap, () => showActions(link, !showsActions), showsActions)}
        {containers.length > 0 && tool("Expand all", UnfoldVertical, () => setAllOpen(true))}
        {containers.length > 0 && tool("Collapse all", FoldVertical, () => setAllOpen(false))}
        {tool("Zoom out", Minus, () => obey("zoomOut"))}
        {tool("Zoom in", Plus, () => obey("zoomIn"))}
        {tool("Fit the chart", Maximize, () => obey("fit"))}
      </div>
      {searching && (
        <ChartSearch
          chart={outline.chart}
          onClose={closeSearch}
          onPick={(target) => {
            closeSearch();
            select(target);
            camera.reveal([target], true);
          }}
        />
      )}
    </>
  );
});
