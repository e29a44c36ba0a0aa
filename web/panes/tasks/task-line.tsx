import { ChevronDown, ChevronRight } from "lucide-react";
import { type CSSProperties, type MouseEvent, memo, type ReactElement } from "react";
import { shallow } from "zustand/shallow";
import { barsOf, type TaskBar } from "../../../shared/analysis/tasks/bars.ts";
import { doerOf, stateWords, tokensText, waitingFor } from "../../../shared/analysis/tasks/describe-task.ts";
import type { TaskNode } from "../../../shared/analysis/tasks/node-as-of.ts";
import { isInherited, type TaskOutline, type TreeLine } from "../../../shared/analysis/tasks/task-tree.ts";
import type { TimeAxis } from "../../../shared/analysis/tasks/time-axis.ts";
import { bareId } from "../../../shared/runs/node-id.ts";
import { countTries, type Task } from "../../../shared/runs/task.ts";
import { timeText } from "../../../shared/values/amounts.ts";
import { deepEqual } from "../../../shared/values/equal.ts";
import type { Period } from "../../../shared/values/periods.ts";
import { plural } from "../../../shared/values/preview.ts";
import { timeOfDay } from "../../controls/time-of-day.ts";
import { TaskMark, toneOfState } from "./task-mark.tsx";

interface TaskLineProps extends TreeLine<TaskNode> {
  axis: TimeAxis;
  /** The task as it stands at the run's end. What the playhead has yet to reach is drawn faintly. */
  whole: Task | null;
  isOpen: boolean;
  isCurrent: boolean;
  isTabStop: boolean;
  onPick(node: TaskOutline, attempt?: number): void;
  onToggle(node: TaskOutline): void;
}

const MOST_BARS = 200;

export function placeOn(axis: TimeAxis, { from, to }: Period): CSSProperties {
  const left = axis.placeOf(from);
  return { left: `${left * 100}%`, width: `${(axis.placeOf(to) - left) * 100}%` };
}

function barTitle({ attempt, state, from, to }: TaskBar): string {
  const what = attempt === null ? "Waited for a person" : `Attempt ${attempt}: ${stateWords(state)}`;
  return `${what}, ${timeText(to - from)} from ${timeOfDay(from)}`;
}

function Track({ node, axis, whole }: Pick<TaskLineProps, "node" | "axis" | "whole">): ReactElement {
  const later = whole && whole !== node.task ? barsOf(whole) : [];
  const bars = node.task ? barsOf(node.task) : [];
  return (
    <span
      className="task-track"
      title={bars.length > MOST_BARS ? `The last ${MOST_BARS} of ${bars.length} attempts` : undefined}
    >
      {!node.task && node.span && <i className="task-span" style={placeOn(axis, node.span)} />}
      {later.slice(-MOST_BARS).map((bar) => (
        <i key={bar.attempt} className="task-bar" data-tone="later" style={placeOn(axis, bar)} />
      ))}
      {bars.slice(-MOST_BARS).map((bar) => (
        <i
          key={bar.attempt}
          className="task-bar"
          data-tone={bar.waits && bar.state !== "failed" ? "warn" : toneOfState(bar.state)}
          data-open={bar.isOpen || undefined}
          data-attempt={bar.attempt ?? undefined}
          title={barTitle(bar)}
          style={placeOn(axis, bar)}
        />
      ))}
    </span>
  );
}

function TaskName({ node, task }: { node: TaskNode; task: Task }): ReactElement {
  const retries = countTries(task) > 1 && plural(countTries(task), "attempt");
  return (
    <>
      <TaskMark state={task.state} />
      <code className="clip" title={task.label ?? task.id}>
        {bareId(task.id)}
      </code>
      {retries && <span className={`task-note ${task.state === "failed" ? "bad" : "warn"}`}>{retries}</span>}
      {isInherited(node) && <span className="task-note muted">inherited</span>}
    </>
  );
}

function byText(task: Task, isAtEnd: boolean): string {
  const waiting = isAtEnd && waitingFor(task, Date.now());
  if (waiting) return `waiting ${waiting}`;
  const doer = doerOf(task);
  if (task.state === "finished" || task.state === "failed") return doer;
  const hasBegun = task.attempts.length > 0 || task.decision !== null;
  return [stateWords(task.state), hasBegun && doer].filter(Boolean).join(" · ");
}

/** The playhead changes few of the lines on screen, though each gets a new node. */
function areAlike({ node: a, ...restOfA }: TaskLineProps, { node: b, ...restOfB }: TaskLineProps): boolean {
  const asOf = ({ task, span, ms, tokens, note }: TaskNode): unknown[] => [task, span, ms, tokens, note];
  const isSameLine = a.children === b.children && (a.task === restOfA.whole) === (b.task === restOfB.whole);
  const showsClock = b.task !== null && Boolean(waitingFor(b.task, Date.now()));
  return isSameLine && !showsClock && shallow(restOfA, restOfB) && deepEqual(asOf(a), asOf(b));
}

export const TaskLine = memo(function TaskLine(props: TaskLineProps): ReactElement {
  const { node, depth, isOpen, isCurrent, isTabStop, onPick, onToggle } = props;
  const { task, children, span } = node;
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const toggle = children.length > 0 && <Chevron className="task-toggle muted" size={13} />;
  const by = task ? byText(task, task === props.whole) : "";

  function onClick({ target }: MouseEvent): void {
    const clicked = target as HTMLElement;
    if (!task || clicked.closest(".task-toggle")) onToggle(node);
    else onPick(node, Number(clicked.dataset.attempt) || undefined);
  }

  return (
    <div
      className="task-line"
      role="treeitem"
      aria-level={depth + 1}
      aria-selected={isCurrent}
      aria-expanded={children.length > 0 ? isOpen : undefined}
      tabIndex={isTabStop ? 0 : -1}
      data-faint={isInherited(node) || (task !== null && span === null && task.state !== "finished") || undefined}
      data-inherited={isInherited(node) || undefined}
      onClick={onClick}
      onKeyDown={({ key }) => {
        if (key !== "Enter") return;
        if (children.length > 0) onToggle(node);
        else onPick(node);
      }}
    >
      <span className="task-name row" style={{ paddingLeft: Math.min(depth, 8) * 14 }}>
        {task ? (
          <>
            <TaskName node={node} task={task} />
            {toggle}
          </>
        ) : (
          <>
            {toggle}
            <span className={node.note ? "task-group clip" : "clip"}>{node.name}</span>
            <span className="task-note muted">{node.note}</span>
          </>
        )}
      </span>
      <span className="task-by clip muted" title={by}>
        {by}
      </span>
      <Track {...props} />
      <span className="task-number">{node.ms > 0 && timeText(node.ms)}</span>
      <span className="task-number">{tokensText(node.tokens)}</span>
    </div>
  );
}, areAlike);
