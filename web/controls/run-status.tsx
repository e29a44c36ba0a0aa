import {
  Check,
  Circle,
  CircleDashed,
  CircleDot,
  Clock,
  Diamond,
  type LucideIcon,
  Play,
  Square,
  TriangleAlert,
  Unplug,
  X,
} from "lucide-react";
import type { ReactElement } from "react";
import { runName } from "../../shared/runs/lineage.ts";
import { isImagined, type Run } from "../../shared/runs/run.ts";
import { addToGroup, remembered } from "../../shared/values/groups.ts";
import { useProject } from "../state/project.ts";
import { minuteOfDay, timeOfDay } from "./time-of-day.ts";

interface StatusLook {
  text: string;
  tone: string;
  Icon: LucideIcon;
}

const RECORDING_LOOKS: Record<string, StatusLook> = {
  running: { text: "recording", tone: "first", Icon: CircleDot },
  failed: { text: "crashed", tone: "bad", Icon: X },
  stopped: { text: "stopped", tone: "muted", Icon: Square },
  ended: { text: "ended with its program", tone: "muted", Icon: Unplug },
};

const UUID = /^([\da-f]{8})-[\da-f-]{27}$/;

const isRecording = ({ hasStates, origin }: Run): boolean => hasStates && origin === "run";
const labelOf = ({ id, label }: Run): string => label ?? id.replace(UUID, "$1");
const minuteKeyOf = (run: Run): string => `${Math.floor(run.createdAt / 60_000)} ${labelOf(run)}`;

const recordingsByMinute = new WeakMap<Run[], Map<string, Run[]>>();

function sharesItsMinute(run: Run): boolean {
  const runs = useProject.getState().listing?.runs ?? [];
  const byMinute = remembered(recordingsByMinute, runs, () => {
    const groups = new Map<string, Run[]>();
    for (const each of runs.filter(isRecording)) addToGroup(groups, minuteKeyOf(each), each);
    return groups;
  });
  return byMinute.get(minuteKeyOf(run))?.some(({ id }) => id !== run.id) ?? false;
}

/** A page or a program is recorded again and again under one label, so its runs are told apart by their times. */
export function runTitle(run: Run): string {
  if (!isRecording(run)) return runName(run);
  const time = sharesItsMinute(run) ? timeOfDay(run.createdAt) : minuteOfDay(run.createdAt);
  return `${time} · ${labelOf(run)}`;
}

export function statusOf({ status, awaitsResume, origin, hasStates, standing }: Run): StatusLook {
  if (isImagined({ origin })) return { text: status, tone: "second", Icon: Diamond };
  if (hasStates && Object.hasOwn(RECORDING_LOOKS, status)) return RECORDING_LOOKS[status];
  if (awaitsResume) return { text: "not resumed", tone: "muted", Icon: CircleDashed };
  if (standing?.owner?.state === "gone") return { text: "orphaned", tone: "warn", Icon: TriangleAlert };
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
