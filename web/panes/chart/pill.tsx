import { type CSSProperties, memo, type ReactElement } from "react";
import type { LintFinding } from "../../../shared/lint/finding.ts";
import { type ChartTransition, stateName } from "../../../shared/machine/chart.ts";
import { Badges, Chips } from "./chips.tsx";
import type { Point } from "./layout/box.ts";
import type { Pill } from "./layout/captions.ts";
import { type ChartMarks, countIn, useControls, useMarks } from "./marks.ts";
import type { ChartOutline, ChartTarget } from "./outline.ts";
import "./pill.css";

type Emphasis = "taken" | "refused" | "selected" | LintFinding["severity"] | "unused" | undefined;

function usesOf({ transitions }: Pill, { counts }: ChartMarks): number {
  return transitions.reduce((sum, { id }) => sum + countIn(counts?.transitions, id), 0);
}

function isSelected({ transitions }: Pill, { selected }: ChartMarks): boolean {
  return selected?.kind === "transition" && transitions.some(({ id }) => id === selected.id);
}

/** How a pill and its line are drawn. Where several looks apply, the first here wins. */
export function emphasisOf(pill: Pill, marks: ChartMarks): Emphasis {
  const { id } = pill.transitions[0];
  if (pill.transitions.some((each) => marks.taken.has(each.id))) return "taken";
  if (pill.transitions.some((each) => marks.refused.has(each.id))) return "refused";
  const lint = marks.lint.cycleTransitions.get(id) ?? marks.lint.pillSeverities.get(id);
  if (lint) return lint;
  if (isSelected(pill, marks)) return "selected";
  return marks.parked && usesOf(pill, marks) === 0 ? "unused" : undefined;
}

function sentenceOf(transition: ChartTransition, outline: ChartOutline): string {
  const nameOf = (id: string): string => stateName(outline.states.get(id) ?? { path: [], key: id });
  const { label, guard, source, targets, actions, description } = transition;
  return [
    label,
    guard && ` [${guard.label}]`,
    targets.length > 0 ? `: ${nameOf(source)} to ${targets.map(nameOf).join(" and ")}` : ` in ${nameOf(source)}`,
    actions.length > 0 && ` / ${actions.map((action) => action.label).join(", ")}`,
    description && `. ${description}`,
  ]
    .filter(Boolean)
    .join("");
}

const REMARKS: Record<string, string> = { taken: " (just taken)", refused: " (its guard said no)" };
const MOST_SENTENCES = 8;

/** A transition's label: on its arrow at `at`, or else listed in its state. */
export const PillLabel = memo(function PillLabel({ pill, at }: { pill: Pill; at?: Point }): ReactElement {
  const { outline, select, focus } = useControls();
  const [first] = pill.transitions;
  const { emphasis, selected, count } = useMarks((marks) => ({
    emphasis: emphasisOf(pill, marks),
    selected: isSelected(pill, marks),
    count: marks.parked ? usesOf(pill, marks) : null,
  }));
  const target: ChartTarget = { kind: "transition", id: first.id };
  const sentences = pill.transitions.slice(0, MOST_SENTENCES).map((each) => sentenceOf(each, outline));
  if (pill.transitions.length > MOST_SENTENCES) sentences.push(`and ${pill.transitions.length - MOST_SENTENCES} more`);
  const title = sentences.join("\n") + (REMARKS[emphasis ?? ""] ?? "");
  const style: CSSProperties = { left: at?.x, top: at?.y, width: pill.width, height: pill.height };
  return (
    <div className={at ? "chart-pill" : "chart-pill chart-listed"} style={style} data-emphasis={emphasis}>
      <button
        type="button"
        data-transition-id={first.id}
        data-kind={first.kind}
        data-taken={emphasis === "taken" || undefined}
        data-refused={emphasis === "refused" || undefined}
        aria-pressed={selected}
        style={{ paddingRight: pill.kept }}
        aria-label={title}
        title={title}
        onClick={() => select(target)}
        onKeyUp={({ key }) => key === "Tab" && focus(target)}
      >
        {pill.lines.map(({ event, guard, actions }, line) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a pill's lines never change.
          <span key={line} className="chart-pill-line">
            {line === 0 && pill.order && <span className="chart-disc chart-order">{pill.order}</span>}
            {event && <span className="chart-event">{event}</span>}
            {guard && <span className="chart-guard">{guard}</span>}
            {actions && <span className="chart-actions">{actions}</span>}
          </span>
        ))}
      </button>
      {emphasis === "refused" && (
        <span className="chart-disc chart-refusal" aria-hidden>
          ✕
        </span>
      )}
      <Chips count={count} />
      <Badges badges={pill.badges} />
    </div>
  );
});
