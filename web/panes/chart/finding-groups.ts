import type { LintFinding } from "../../../shared/lint/finding.ts";
import { addToGroup } from "../../../shared/values/groups.ts";

/** What the chart needs of a finding to make room for its badge. */
export interface FindingPlace extends Pick<LintFinding, "state" | "transition"> {
  /** Its place in the list of findings. */
  index: number;
  /** Rules are numbered from 1, in the order of their first findings. */
  rule: number;
}

export function placesOf(findings: readonly LintFinding[]): FindingPlace[] {
  const rules = new Map<string, number>();
  return findings.map(({ code, severity, state, transition }, index) => {
    const key = `${severity} ${code}`;
    if (!rules.has(key)) rules.set(key, rules.size + 1);
    return { index, rule: rules.get(key) as number, state, transition };
  });
}

/** The findings of each rule. */
export function groupByRule(places: readonly FindingPlace[]): FindingPlace[][] {
  const groups = new Map<number, FindingPlace[]>();
  for (const place of places) addToGroup(groups, place.rule, place);
  return [...groups.values()];
}
