// What is drawn over a layout: the run, the findings and the selection. It lives in a store that each state and arrow
// reads its own few values from, so a scrub step re-renders only those that change.
import { createContext, use } from "react";
import { type StoreApi, useStore } from "zustand";
import { useShallow } from "zustand/react/shallow";
import type { LintFinding } from "../../../shared/lint/finding.ts";
import type { Layout } from "./layout/lay-out.ts";
import type { ChartChild, ChartOutline, ChartTarget } from "./outline.ts";

/** Findings by the id of the visible thing that they are drawn on. */
interface LintMarks {
  /** The worst severity of a state's findings, those on its arrows and those that it hides included. */
  severities: Map<string, LintFinding["severity"]>;
  pillSeverities: Map<string, LintFinding["severity"]>;
  cycleStates: Map<string, LintFinding["severity"]>;
  cycleTransitions: Map<string, LintFinding["severity"]>;
  findings: readonly LintFinding[];
  focused: number | null;
}

export interface ChartMarks {
  active: ReadonlySet<string>;
  /** The active states that have no active child. */
  innermost: readonly string[];
  taken: ReadonlySet<string>;
  refused: ReadonlySet<string>;
  counts: { states: Record<string, number>; transitions: Record<string, number> } | undefined;
  parked: Record<string, number> | undefined;
  selected: ChartTarget | null;
  lint: LintMarks;
  opensChildren: boolean;
}

export interface ChartControls {
  marks: StoreApi<ChartMarks>;
  outline: ChartOutline;
  select(target: ChartTarget | null): void;
  /** Keeps what the keyboard has reached in view. */
  focus(target: ChartTarget): void;
  toggle(id: string, open: boolean): void;
  pickFinding(index: number): void;
  openChild(child: ChartChild): void;
}

export const ControlsContext = createContext<ChartControls | null>(null);

export function useControls(): ChartControls {
  return use(ControlsContext) as ChartControls;
}

export function useMarks<T extends object>(selector: (marks: ChartMarks) => T): T {
  return useStore(useControls().marks, useShallow(selector));
}

/** Ids are the user's, so `constructor` must not find `Object`'s. */
export function countIn(counts: Record<string, number> | undefined, id: string): number {
  return counts && Object.hasOwn(counts, id) ? counts[id] : 0;
}

export function activeMarks(ids: readonly string[], outline: ChartOutline): Pick<ChartMarks, "active" | "innermost"> {
  const around = new Set(ids.flatMap((id) => outline.lineage(id).slice(1)));
  return { active: new Set([...ids, ...around]), innermost: ids.filter((id) => !around.has(id)) };
}

export function lintMarks(
  findings: readonly LintFinding[],
  focused: number | null,
  outline: ChartOutline,
  layout: Layout | null,
): LintMarks {
  const marks: LintMarks = {
    severities: new Map(),
    pillSeverities: new Map(),
    cycleStates: new Map(),
    cycleTransitions: new Map(),
    findings,
    focused,
  };
  if (!layout || findings.length === 0) return marks;
  const shownAs = (id: string): string => outline.lineage(id).find((each) => layout.figures.has(each)) ?? id;
  const pills = [
    ...layout.arrows.map(({ pill }) => pill),
    ...[...layout.figures.values()].flatMap((f) => f.face.listed),
  ];
  const pillOf = new Map(pills.flatMap(({ transitions }) => transitions.map(({ id }) => [id, transitions[0].id])));
  const worsen = (severities: LintMarks["severities"], id: string, { severity }: LintFinding): void => {
    if (severities.get(id) !== "error") severities.set(id, severity);
  };

  findings.forEach((finding, index) => {
    const state = shownAs(finding.state);
    const pill = finding.transition === null ? undefined : pillOf.get(finding.transition);
    if (pill) worsen(marks.pillSeverities, pill, finding);
    worsen(marks.severities, state, finding);
    if (focused !== null && focused !== index) return;
    for (const each of finding.cycle?.states ?? []) worsen(marks.cycleStates, shownAs(each), finding);
    for (const each of finding.cycle?.transitions ?? [])
      worsen(marks.cycleTransitions, pillOf.get(each) ?? each, finding);
  });
  return marks;
}
