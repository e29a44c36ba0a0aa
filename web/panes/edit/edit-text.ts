import { plural } from "../../../shared/values/preview.ts";
import { minuteOfDay } from "../../controls/time-of-day.ts";
import { type EditCount, isUnfinished } from "../../state/edit.ts";

const number = (value: number): string => value.toLocaleString("en-US");

function headlineOf({ total, counted, changed, broken, obstacles }: EditCount, edits: string): string {
  const isCounting = counted < total;
  if (changed.length > 0) {
    const unfinished = changed.filter(({ run }) => isUnfinished(run)).length;
    const share = isCounting ? `at least ${number(changed.length)}` : number(changed.length);
    return `Your ${edits} change ${share} of ${plural(total, "run")}, ${unfinished > 0 ? number(unfinished) : "none"} unfinished.`;
  }
  if (isCounting) return `Looking for runs that your ${edits} change…`;
  if (broken > 0) return `Your ${edits} can't be compared yet.`;
  if (obstacles.length === total) return `Your ${edits} can't be compared on any run.`;
  return `Your ${edits} change no run's state or context.`;
}

function obstaclesText(obstacles: string[]): string {
  const tallies = [...new Set(obstacles)].map(
    (kind) => `${plural(obstacles.filter((each) => each === kind).length, "run")} ${kind}`,
  );
  return `Not compared: ${tallies.join(", ")}.`;
}

export function editText(count: EditCount, baseAt: number): { headline: string; details: string } {
  const { total, counted, broken, problem, obstacles } = count;
  const details = [
    counted < total && `${number(counted)} counted so far.`,
    broken > 0 && `The code of ${plural(broken, "run")} no longer loads: ${problem?.message}`,
    obstacles.length > 0 && obstaclesText(obstacles),
  ];
  return {
    headline: headlineOf(count, `edits since ${minuteOfDay(baseAt)}`),
    details: details.filter(Boolean).join(" "),
  };
}
