import type { ReactElement } from "react";
import { DefinitionCard } from "../../panes/detail/definition-card.tsx";
import { DetailPane } from "../../panes/detail/detail-pane.tsx";
import { FindingList } from "../../panes/detail/finding-list.tsx";
import { MomentDetail } from "../../panes/detail/moment-detail.tsx";
import { FrameCard } from "../../panes/go-back/frame-card.tsx";
import { StateTasks } from "../../panes/tasks/state-tasks.tsx";
import { TaskDetail } from "../../panes/tasks/task-detail.tsx";
import { FromHere } from "../../panes/what-if/from-here.tsx";
import { can } from "../../state/abilities.ts";
import { useRoute } from "../../state/route.ts";
import { type RunSession, useMachine, useSession } from "../../state/run-session.ts";
import { hasTasks } from "../../state/run-tasks.ts";
import { useChartPicks } from "./chart-picks.tsx";
import { Visits } from "./visits.tsx";

/** What is picked on the chart, above the playhead's row or the selected task. */
export function RunDetails({ session }: { session: RunSession }): ReactElement {
  const isOpen = useSession(session, ({ view }) => view !== undefined);
  const machine = useMachine(session);
  const isOfWorkflow = useSession(session, hasTasks);
  const task = useRoute(({ route }) => (isOfWorkflow && "task" in route ? route.task : undefined));
  const { findings, finding, target, pick } = useChartPicks();
  const subject = { run: session.run, machine: machine?.id };
  const findingList = findings.length > 0 && (
    <FindingList findings={findings} focused={finding} onFocus={(index) => pick({ finding: index })} />
  );
  return (
    <DetailPane footer={isOpen && can.save && <FromHere session={session} />}>
      {machine && target && (
        <DefinitionCard chart={machine.chart} target={target} subject={subject} onClose={() => pick({})}>
          <Visits session={session} machine={machine} target={target} />
          {isOfWorkflow && target.kind === "state" && (
            <StateTasks session={session} machine={machine} stateId={target.id} />
          )}
        </DefinitionCard>
      )}
      <FrameCard session={session} />
      {machine?.refused && findingList}
      {task === undefined ? <MomentDetail session={session} /> : <TaskDetail session={session} name={task} />}
      {!machine?.refused && task === undefined && findingList}
    </DetailPane>
  );
}
