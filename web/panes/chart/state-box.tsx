import { ChevronDown, ChevronRight } from "lucide-react";
import { memo, type ReactElement } from "react";
import { type ChartState, stateName } from "../../../shared/machine/chart.ts";
import { numbered } from "../../controls/numbered.ts";
import { Badges, Chips } from "./chips.tsx";
import type { Point } from "./layout/box.ts";
import { dutiesOf } from "./layout/captions.ts";
import type { Figure } from "./layout/lay-out.ts";
import { type ChartMarks, countIn, useControls, useMarks } from "./marks.ts";
import { Notes } from "./notes.tsx";
import type { ChartOutline, ChartTarget } from "./outline.ts";
import { PillLabel } from "./pill.tsx";
import "./state-box.css";

/** A remark with less room than this would be all ellipsis. */
const LEAST_REMARK = 70;

function summaryOf(state: ChartState): string {
  const kind = state.history ? `${state.history} history` : state.type;
  const tags = state.tags.length > 0 ? `Tags: ${state.tags.join(", ")}` : null;
  const duties = dutiesOf(state).map(({ text }) => text);
  return [`${stateName(state)} (${kind})`, state.description, ...duties, tags].filter(Boolean).join("\n");
}

function activeInside({ id, path }: ChartState, { active, innermost }: ChartMarks, outline: ChartOutline): string {
  if (!active.has(id)) return "";
  const inside = innermost.filter((each) => each !== id && outline.lineage(each).includes(id));
  return inside.map((each) => outline.states.get(each)?.path.slice(path.length).join(".")).join(", ");
}

function shapeOf({ state, children }: Figure, isRegion: boolean): string {
  if (state.parent === null) return "root";
  if (children.length === 0) return "closed";
  return isRegion ? "region" : "open";
}

/** A state with all that is inside it. `origin` is its parent's corner. */
export const StateBox = memo(function StateBox(props: {
  figure: Figure;
  origin: Point;
  region: boolean;
}): ReactElement {
  const { figure, origin, region } = props;
  const { state, face, box, children, hidden, clearWidth } = figure;
  const { outline, select, focus, toggle } = useControls();
  const { id } = state;
  // A history state is never entered, and the root is never left.
  const counted = state.type !== "history" && state.parent !== null;
  const look = useMarks((marks) => {
    const visits = countIn(marks.counts?.states, id);
    return {
      active: marks.active.has(id),
      inside: hidden > 0 ? activeInside(state, marks, outline) : "",
      unvisited: counted && marks.counts !== undefined && visits === 0 && !marks.active.has(id),
      count: counted && marks.counts && (marks.parked || visits > 1) ? visits : null,
      // An open state leaves its runs to the states inside it.
      parked: counted && children.length === 0 ? countIn(marks.parked, id) : 0,
      selected: marks.selected?.kind === "state" && marks.selected.id === id,
      severity: marks.lint.severities.get(id),
      cycle: marks.lint.cycleStates.get(id),
    };
  });
  const target: ChartTarget = { kind: "state", id };
  const open = children.length > 0;
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <div
      className="chart-state"
      style={{ left: box.x - origin.x, top: box.y - origin.y, width: box.width, height: box.height }}
      data-state-id={id}
      data-type={state.type}
      data-shape={shapeOf(figure, region)}
      data-collapsed={hidden > 0 || undefined}
      data-active={look.active || undefined}
      data-unvisited={look.unvisited || undefined}
      data-never={look.count === 0 || undefined}
      data-selected={look.selected || undefined}
      data-lint={look.severity}
      data-cycle={look.cycle}
    >
      {region && open && (
        <svg className="chart-dashes" aria-hidden="true">
          <rect x={0.5} y={0.5} width={box.width - 1} height={box.height - 1} rx={8} />
        </svg>
      )}
      <div className="chart-title" style={{ maxWidth: open ? Math.max(clearWidth, face.width) : undefined }}>
        {state.parent !== null && (open || hidden > 0) && (
          <button
            type="button"
            className="chart-toggle"
            aria-expanded={open}
            aria-label={`${open ? "Collapse" : "Expand"} ${stateName(state)}`}
            onClick={() => toggle(id, !open)}
            onKeyUp={({ key }) => key === "Tab" && focus(target)}
          >
            <Chevron size={14} aria-hidden />
          </button>
        )}
        <button
          type="button"
          className="chart-name"
          title={summaryOf(state)}
          aria-current={look.active || undefined}
          aria-pressed={look.selected}
          onClick={() => select(target)}
          onKeyUp={({ key }) => key === "Tab" && focus(target)}
        >
          <span>{face.name}</span>
        </button>
        {face.aside && <span className="chart-aside">{face.aside}</span>}
        <Badges badges={face.badges} />
        {face.remark && clearWidth - face.width > LEAST_REMARK && <span className="chart-remark">{face.remark}</span>}
      </div>
      <Notes notes={face.notes} />
      {hidden > 0 && (
        <div className="chart-notes chart-inside">
          {look.inside ? `in ${look.inside}` : `${hidden} ${hidden === 1 ? "state" : "states"}`}
        </div>
      )}
      {face.listed.length > 0 && (
        <div className="chart-list" style={{ gridTemplateColumns: `repeat(${face.columns}, auto)` }}>
          {numbered(face.listed).map(({ item: pill, key }) => (
            <PillLabel key={key} pill={pill} />
          ))}
        </div>
      )}
      <Chips count={look.count} parked={look.parked} />
      {numbered(children).map(({ item: child, key }) => (
        <StateBox key={key} figure={child} origin={box} region={state.type === "parallel"} />
      ))}
    </div>
  );
});
