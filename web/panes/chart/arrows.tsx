import { memo, type ReactElement } from "react";
import { numbered } from "../../controls/numbered.ts";
import type { Point } from "./layout/box.ts";
import type { Arrow, Layout } from "./layout/lay-out.ts";
import { useControls, useMarks } from "./marks.ts";
import { emphasisOf } from "./pill.tsx";
import "./arrows.css";

const BEND = 5;
const HEAD = { length: 6.5, halfWidth: 3.3 };

function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function towards(from: Point, to: Point, by: number): Point {
  const share = by / (distance(from, to) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

function text({ x, y }: Point): string {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

function pathOf(line: Point[]): string {
  const steps = line.map((point, at) => {
    const [before, after] = [line[at - 1], line[at + 1]];
    if (!before || !after) return `${before ? "L" : "M"}${text(point)}`;
    const bend = Math.min(BEND, distance(before, point) / 2, distance(point, after) / (line[at + 2] ? 2 : 3));
    return `L${text(towards(point, before, bend))}Q${text(point)} ${text(towards(point, after, bend))}`;
  });
  return steps.join("");
}

function headOf(line: Point[]): string {
  const [before, tip = before] = line.slice(-2);
  const base = towards(tip, before, HEAD.length);
  const side = towards({ x: 0, y: 0 }, { x: tip.y - base.y, y: base.x - tip.x }, HEAD.halfWidth);
  const wings = [1, -1].map((sign) => text({ x: base.x + sign * side.x, y: base.y + sign * side.y }));
  return `M${text(tip)}L${wings.join("L")}Z`;
}

function Lines({ lines }: { lines: Point[][] }): ReactElement[] {
  return numbered(lines).flatMap(({ item: line, key }) => [
    <path key={key} className="chart-line" d={pathOf(line)} />,
    <path key={`head ${key}`} className="chart-head" d={headOf(line)} />,
  ]);
}

const ArrowLines = memo(function ArrowLines({ arrow: { pill, lines } }: { arrow: Arrow }): ReactElement {
  const { select } = useControls();
  const { emphasis } = useMarks((marks) => ({ emphasis: emphasisOf(pill, marks) }));
  const { id } = pill.transitions[0];
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: its pill is the same control, for the keyboard.
    <g
      className="chart-arrow"
      data-arrow={id}
      data-emphasis={emphasis}
      onClick={() => select({ kind: "transition", id })}
    >
      <path className="chart-reach" d={lines.map(pathOf).join("")} />
      <Lines lines={lines} />
    </g>
  );
});

export function Arrows({ layout: { width, height, arrows, pointers } }: { layout: Layout }): ReactElement {
  return (
    <svg className="chart-arrows" width={width} height={height} aria-hidden="true">
      {numbered(pointers).map(({ item: { dot, lines }, key }) => (
        <g key={key} className={dot ? "chart-initial" : "chart-default"}>
          {dot && <circle cx={dot.x + dot.width / 2} cy={dot.y + dot.height / 2} r={dot.width / 2} />}
          <Lines lines={lines} />
        </g>
      ))}
      {numbered(arrows).map(({ item: arrow, key }) => (
        <ArrowLines key={key} arrow={arrow} />
      ))}
    </svg>
  );
}
