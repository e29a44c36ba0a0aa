import type { ReactElement } from "react";
import type { PlacedTask } from "../../../shared/analysis/tasks/placed-task.ts";
import { isUnderWay, type TaskAttempt, type TaskState } from "../../../shared/runs/task.ts";
import { toastFailure } from "../../controls/toast.tsx";
import { can } from "../../state/abilities.ts";
import { jump } from "../../state/route.ts";
import type { RunSession } from "../../state/run-session.ts";
import { askWhatIf, momentOf } from "../what-if/what-if-dialog.tsx";

interface OutcomeProps {
  session: RunSession;
  /** As it stood at the playhead. */
  task: PlacedTask;
  /** As it stands now. */
  whole: PlacedTask;
  attempt: TaskAttempt | undefined;
}

const WITHOUT_ROW: Partial<Record<TaskState, string>> = {
  pending: "It has not started.",
  "in-progress": "Nothing yet.",
  "cut-off": "Its process is gone, so nothing more will come of it.",
  resumed: "It stopped to wait, and the next attempt went on from there.",
  skipped: "The workflow skipped it.",
  unmounted: "The workflow unmounted it before it had written a row.",
  cancelled: "It was cancelled, so it wrote no row.",
  failed: "Nothing, so it wrote no row.",
  finished: "It wrote no row.",
};

function LinkButton({ onClick, children }: { onClick(): void; children: string }): ReactElement {
  return (
    <button type="button" className="link" onClick={onClick}>
      {children}
    </button>
  );
}

/** What came of an attempt, or of a task that has none, in a sentence. */
export function TaskOutcome({ session, task, whole, attempt }: OutcomeProps): ReactElement {
  const { seq, id, iteration } = whole;
  const state = attempt?.state ?? task.state;
  const isLater = task.state !== whole.state && (isUnderWay(state) || state === "pending");
  if (isLater) {
    return (
      <>
        {state === "pending" ? "It had not started by this row." : "It was still under way at this row."}{" "}
        <LinkButton onClick={() => jump({ at: seq ?? undefined })}>Go to its end</LinkButton>
      </>
    );
  }
  if (state === "finished" && seq !== null) {
    const writer = whole.attempts.findLast((each) => each.state === "finished");
    if (attempt && writer?.attempt !== attempt.attempt) return <>Attempt {writer?.attempt} has replaced its row.</>;
    return (
      <>
        It wrote <LinkButton onClick={() => jump({ at: seq, task: undefined })}>{`row ${seq}`}</LinkButton>
        {attempt ? "." : ". No attempt is on record."}
      </>
    );
  }

  function ask(): void {
    const isItsRow: Parameters<typeof askWhatIf>[1] = ({ row }) =>
      row.kind === "output" && row.nodeId === id && row.iteration === iteration;
    askWhatIf(momentOf(session), isItsRow).catch(toastFailure);
  }
  const couldWrite = seq === null && whole.kind !== "timer" && whole.kind !== "wait";
  const isMounted = !["finished", "skipped", "unmounted"].includes(whole.state);
  return (
    <>
      {WITHOUT_ROW[state] ?? "It is waiting."}{" "}
      {can.save && couldWrite && isMounted && <LinkButton onClick={ask}>What if it had finished?</LinkButton>}
    </>
  );
}
