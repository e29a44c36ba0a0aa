import { Check, Circle, CircleDashed, Clock, Diamond, type LucideIcon, Play, TriangleAlert, X } from "lucide-react";
import type { ReactElement } from "react";
import type { Run } from "../../shared/runs/run.ts";

export function statusOf({ status, awaitsResume, origin }: Run): { text: string; tone: string; Icon: LucideIcon } {
  if (origin === "what-if" || origin === "simulation") return { text: status, tone: "second", Icon: Diamond };
  if (awaitsResume) return { text: "not resumed", tone: "muted", Icon: CircleDashed };
  if (status === "finished" || status === "continued") return { text: status, tone: "good", Icon: Check };
  if (status === "failed" || status === "cancelled") return { text: status, tone: "bad", Icon: X };
  if (status === "running") return { text: status, tone: "first", Icon: Play };
  return status === "open"
    ? { text: status, tone: "first", Icon: Circle }
    : { text: status, tone: "warn", Icon: Clock };
}

export function StatusIcon({ run, needsAttention }: { run: Run; needsAttention?: boolean }): ReactElement {
  const status = statusOf(run);
  // A run that says `finished` or `running` may still be in trouble.
  const looksWell = status.tone === "good" || status.tone === "first";
  const { text, tone, Icon } = needsAttention && looksWell ? { ...status, tone: "warn", Icon: TriangleAlert } : status;
  return <Icon className={tone} size={13} strokeWidth={2.75} role="img" aria-label={text} style={{ flex: "none" }} />;
}
