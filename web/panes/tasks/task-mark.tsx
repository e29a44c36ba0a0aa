import { Ban, Check, Circle, CircleDashed, Clock, type LucideIcon, Minus, Play, Unplug, X } from "lucide-react";
import { memo, type ReactElement } from "react";
import { stateWords } from "../../../shared/analysis/tasks/describe-task.ts";
import type { TaskState } from "../../../shared/runs/task.ts";

const LOOKS: Partial<Record<TaskState, { tone: string; Icon: LucideIcon }>> = {
  pending: { tone: "muted", Icon: Circle },
  "in-progress": { tone: "first", Icon: Play },
  finished: { tone: "good", Icon: Check },
  failed: { tone: "bad", Icon: X },
  "cut-off": { tone: "bad", Icon: Unplug },
  cancelled: { tone: "muted", Icon: Ban },
  skipped: { tone: "muted", Icon: Minus },
  unmounted: { tone: "muted", Icon: CircleDashed },
};

const WAITING = { tone: "warn", Icon: Clock };

export function toneOfState(state: TaskState): string {
  return (LOOKS[state] ?? WAITING).tone;
}

export const TaskMark = memo(function TaskMark({
  state,
  label = stateWords(state),
}: {
  state: TaskState;
  label?: string;
}): ReactElement {
  const { tone, Icon } = LOOKS[state] ?? WAITING;
  return (
    <Icon
      className={`task-mark ${tone}`}
      size={13}
      strokeWidth={2.5}
      role="img"
      aria-label={label}
      aria-hidden={label === ""}
    />
  );
});
