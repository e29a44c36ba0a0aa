import { type ReactElement, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { createStore, useStore } from "zustand";
import type { LintFinding } from "../../../shared/lint/finding.ts";
import type { Chart } from "../../../shared/machine/chart.ts";
import { remembered } from "../../../shared/values/groups.ts";
import { useStable } from "../../controls/use-stable.ts";
import { Canvas } from "./canvas.tsx";
import { placesOf } from "./finding-groups.ts";
import { type ChartLink, createChartLink, setOpen, useShowsActions } from "./link.ts";
import { activeMarks, type ChartControls, type ChartMarks, ControlsContext, lintMarks } from "./marks.ts";
import { type ChartChild, ChartOutline, type ChartTarget } from "./outline.ts";
import { Toolbar } from "./toolbar.tsx";
import { useCamera } from "./use-camera.ts";
import { useLayout, usePane } from "./use-layout.ts";
import "./statechart.css";

export { type ChartLink, createChartLink } from "./link.ts";
export type { ChartChild, ChartTarget } from "./outline.ts";

export interface StatechartProps {
  /** Laid out again only if its content changes. */
  chart: Chart;
  /** The accessible name. */
  label: string;
  active?: readonly string[];
  /** Transitions just taken. */
  taken?: readonly string[];
  /** Transitions whose guard has just said no. */
  refused?: readonly string[];
  /** Visits so far. */
  counts?: { states: Record<string, number>; transitions: Record<string, number> };
  /** How many runs are in each state now, at any depth. Given this, the chart shows every count, and what was never used. */
  parked?: Record<string, number>;
  /** Their rules are numbered from 1 in this order. */
  findings?: readonly LintFinding[];
  /** An index into `findings`. The chart moves to it, and shows only its cycle. */
  focusedFinding?: number | null;
  onFinding?(index: number): void;
  /** The chart moves to it if it is out of view. */
  selected?: ChartTarget | null;
  onSelect?(target: ChartTarget | null): void;
  /** Given this, the name of each child machine is a link. */
  onChild?(child: ChartChild): void;
  tone?: "first" | "second";
  link?: ChartLink;
}

const NONE: readonly never[] = [];

function targetsOf({ state, transition, cycle }: LintFinding): ChartTarget[] {
  const states = [state, ...(cycle?.states ?? [])].map((id): ChartTarget => ({ kind: "state", id }));
  return transition === null ? states : [{ kind: "transition", id: transition }, ...states];
}

/** Fills its parent. */
export function Statechart(props: StatechartProps): ReactElement {
  const { chart, active = NONE, taken, refused, counts, parked, selected = null } = props;
  const { findings = NONE, focusedFinding = null } = props;
  const key = useMemo(() => JSON.stringify(chart), [chart]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for the chart's content.
  const outline = useMemo(() => new ChartOutline(chart, key), [key]);
  const machine = chart.states[0].id;
  // Each machine has a view of its own, which it still has when a step comes back to it.
  const [ownLinks] = useState(() => new Map<string, ChartLink>());
  const link = props.link ?? remembered(ownLinks, machine, createChartLink);

  const frame = useRef<HTMLElement>(null);
  const pane = usePane(frame, link);
  const showsActions = useShowsActions();
  const counted = parked !== undefined;
  const extras = useMemo(
    () => ({ findings: placesOf(findings), counted, showsActions }),
    [findings, counted, showsActions],
  );
  const laid = useLayout(outline, link, extras, pane);
  const { layout, busy, failure, awaitsEngine } = laid;

  const activity = useMemo(() => activeMarks(active, outline), [active, outline]);
  const lint = useMemo(
    () => lintMarks(findings, focusedFinding, outline, layout),
    [findings, focusedFinding, outline, layout],
  );
  const now: ChartMarks = {
    ...activity,
    taken: new Set(taken),
    refused: new Set(refused),
    counts,
    parked,
    selected,
    lint,
    opensChildren: props.onChild !== undefined,
  };
  const [marks] = useState(() => createStore(() => now));
  useLayoutEffect(() => marks.setState(now));

  const following = useStore(link, (view) => view.following);
  const camera = useCamera({ ...laid, outline, link, pane }, following ? activity.innermost : NONE);
  const { kind, id } = selected ?? {};
  useEffect(() => {
    if (kind && id !== undefined) camera.reveal([{ kind, id }], false);
  }, [kind, id, camera]);
  const showFinding = useStable((index: number) => findings[index] && camera.reveal(targetsOf(findings[index]), true));
  useEffect(() => {
    if (focusedFinding !== null) showFinding(focusedFinding);
  }, [focusedFinding, showFinding]);

  const select = useStable((target: ChartTarget | null) => props.onSelect?.(target));
  const pickFinding = useStable((index: number) => props.onFinding?.(index));
  const openChild = useStable((child: ChartChild) => props.onChild?.(child));
  const controls = useMemo((): ChartControls => {
    const focus = (target: ChartTarget): void => camera.show([target], false);
    const toggle = (id: string, open: boolean): void => {
      setOpen(link, [id], open);
      camera.reveal([{ kind: "state", id }], false);
    };
    return { marks, outline, select, pickFinding, openChild, focus, toggle };
  }, [marks, outline, select, pickFinding, openChild, camera, link]);

  return (
    <section className="chart-frame" ref={frame} aria-label={props.label} aria-busy={busy} data-tone={props.tone}>
      <ControlsContext value={controls}>
        {layout && <Toolbar link={link} camera={camera} running={active.length > 0} />}
        {layout && pane && <Canvas layout={layout} pane={pane} link={link} />}
      </ControlsContext>
      {busy && <p className="chart-notice chart-waiting">Laying out the chart…</p>}
      {!busy && layout?.plain && (
        <p className="chart-notice">
          Plain layout,{" "}
          {awaitsEngine ? "until the layout engine answers." : "as the layout engine failed. Reload to retry."}
        </p>
      )}
      {!busy && failure && (
        <p className="chart-notice" role="alert">
          This chart could not be drawn ({failure}). Reload to try again.
        </p>
      )}
    </section>
  );
}
