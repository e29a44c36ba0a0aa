import type { ReactElement } from "react";
import { tokensText, totalsText } from "../../../shared/analysis/tasks/describe-task.ts";
import { timeText } from "../../../shared/values/amounts.ts";
import { useUsages } from "../../state/usages.ts";

/** A run's working time and tokens, once they are known. */
export function RunUsage({ run }: { run: string }): ReactElement | null {
  const usage = useUsages(({ byRun }) => byRun.get(run));
  if (!usage?.ms) return null;
  return (
    <span className="run-usage" title={totalsText({ ...usage, waitedMs: 0 })}>
      {[timeText(usage.ms), tokensText(usage.tokens)].filter(Boolean).join(" · ")}
    </span>
  );
}
