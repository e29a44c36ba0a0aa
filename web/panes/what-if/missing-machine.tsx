import type { ReactElement } from "react";
import type { Run } from "../../../shared/runs/run.ts";
import { Notice } from "../../controls/notice.tsx";
import { can } from "../../state/abilities.ts";
import { post } from "../../state/project.ts";
import type { RunSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { isSimulated } from "./branch.ts";
import { useOneAtATime } from "./use-one-at-a-time.ts";

/** Stands in place of a chart when the file lacks the run's machine. A simulation can be moved to another. */
export function MissingMachine({ session, run }: { session: RunSession; run: Run }): ReactElement {
  const file = run.workflow ?? "";
  const canMove = can.save && isSimulated(run);
  const { value: report } = useAnswer(canMove ? file : null, run, () => queries.file({ file, runs: [] }));
  const alone = useOneAtATime();
  async function moveTo(machine: string): Promise<void> {
    await post("simulation-machine", { run: run.id, machine });
    session.sync();
  }
  const buttons = report?.machines.map(({ id }) => (
    <button key={id} type="button" className="button" onClick={alone(() => moveTo(id))}>
      It is now {id}
    </button>
  ));
  return (
    <Notice title={`${file} has no machine "${run.machine}"`} action={<div className="row wrap">{buttons}</div>}>
      This run was made with a machine of that id, which may have been renamed since. Its rows are below.
    </Notice>
  );
}
