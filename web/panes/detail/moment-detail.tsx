import type { ReactElement } from "react";
import type { Explanation } from "../../../shared/analysis/explain/explain.ts";
import { type Chart, stateName } from "../../../shared/machine/chart.ts";
import type { Moment } from "../../../shared/queries/views/moment.ts";
import { plural } from "../../../shared/values/preview.ts";
import { Excerpt } from "../../controls/excerpt.tsx";
import { numbered } from "../../controls/numbered.ts";
import { Section } from "../../controls/section.tsx";
import { SentenceText } from "../../controls/sentence.tsx";
import { timeOfDay } from "../../controls/time-of-day.ts";
import { type RunSession, useMachine, useSession } from "../../state/run-session.ts";
import { hasTasks } from "../../state/run-tasks.ts";
import { ActorInputs } from "../actors/actor-inputs.tsx";
import { RowEffects, RowRoute } from "../actors/recorded-detail.tsx";
import { RowWriter } from "../tasks/row-writer.tsx";
import { Accepts, InTimeButton } from "../what-if/from-here.tsx";
import { MountedTask } from "./mounted-task.tsx";
import { RowChanges } from "./row-changes.tsx";
import { ValueTree } from "./value-tree.tsx";
import { VerdictCard } from "./verdict-card.tsx";

function Explained({
  moment,
  explanation: { verdicts, moreEvents = 0, breach },
}: {
  moment: Moment;
  explanation: Explanation;
}): ReactElement {
  return (
    <div className="stack">
      {numbered(verdicts).map(({ item, key }) => (
        <VerdictCard
          key={key}
          verdict={item}
          opensGuards={moment.recorded !== null}
          action={
            item.inTimeAfter !== null && <InTimeButton run={moment.run} seq={moment.seq} after={item.inTimeAfter} />
          }
        />
      ))}
      {moreEvents > 0 && <p className="muted">and {plural(moreEvents, "more event")} from this row</p>}
      {breach && (
        <div className="card" data-tone="bad">
          <h3 className="bad">It breaks a rule of the fold</h3>
          <p>
            <SentenceText text={breach.text} />
          </p>
          {breach.location && <Excerpt location={breach.location} />}
        </div>
      )}
    </div>
  );
}

function ActiveStates({ chart, active }: { chart: Chart; active: string[] }): ReactElement | null {
  const described = chart.states.filter(
    ({ id, parent, description, tags }) => (description || tags.length > 0) && parent !== null && active.includes(id),
  );
  if (described.length === 0) return null;
  return (
    <Section title="Active states">
      {described.map((state) => (
        <p key={state.id}>
          <code>{stateName(state)}</code> <span className="second">{state.tags.map((tag) => `#${tag}`).join(" ")}</span>{" "}
          <span className="muted">{state.description}</span>
        </p>
      ))}
    </Section>
  );
}

export function MomentDetail({ session }: { session: RunSession }): ReactElement | null {
  const moment = useSession(session, (state) => state.moment);
  const machine = useMachine(session);
  const frame = useSession(session, ({ history, moment: now }) => now && history?.frameOfSeq[now.seq]);
  const isOfWorkflow = useSession(session, hasTasks);
  const gaps = useSession(session, ({ view }) => view?.system?.gaps);
  if (!moment) return null;
  const { seq, row, state, explanation, tasks, recorded } = moment;
  const receiver = recorded?.row?.actor;
  const isOfOther = receiver !== undefined && receiver !== moment.machine;
  const context = recorded ? `Context of ${moment.machine}` : "Context";
  const changes = explanation?.changes ?? [];
  const when = [row?.at && timeOfDay(row.at), frame !== undefined && `frame ${frame}`].filter(Boolean).join(" · ");
  return (
    <>
      <div className="row">
        <h2 className="detail-title grow clip" title={row?.name}>
          {row ? `Row ${seq} · ${recorded ? "" : `${row.kind} `}${row.name}` : "The start"}
        </h2>
        <span className="muted clip" style={{ flex: "none", fontSize: 12 }}>
          {when}
        </span>
      </div>
      {row?.key.kind === "output" && isOfWorkflow && <RowWriter session={session} row={row.key} />}
      {row?.broken && (
        <p className="card" data-tone="bad">
          This row holds broken JSON, shown below as stored: {row.broken}
        </p>
      )}
      {recorded?.row && (
        <RowRoute row={recorded.row} lost={gaps?.find(({ position }) => position === moment.position)?.rows} />
      )}
      {explanation && <Explained moment={moment} explanation={explanation} />}
      {recorded && <RowEffects recorded={recorded} />}
      <ValueTree
        title={row ? (recorded ? "Event" : "Payload") : recorded ? "The root's input" : "Input"}
        session={session}
        node={moment.payload}
        seq={seq}
      />
      {changes.length > 0 && (
        <RowChanges
          title={isOfOther ? `Changed in ${receiver}` : "Changed by this row"}
          machine={receiver ?? moment.machine}
          {...{ changes, moment }}
        />
      )}
      {state && (
        <ValueTree
          title={row && changes.length === 0 && !recorded ? "Context · unchanged by this row" : context}
          session={session}
          node={state.context}
          seq={seq}
        />
      )}
      {recorded && <ActorInputs session={session} recorded={recorded} />}
      {state?.output && (
        <ValueTree
          title={state.status === "error" ? "Error" : "Output"}
          session={session}
          node={state.output}
          seq={seq}
        />
      )}
      {state && state.accepts.length > 0 && <Accepts session={session} accepts={state.accepts} />}
      {tasks && (
        <Section title="Mounted tasks">
          {tasks.length === 0 && <p className="muted">None</p>}
          <ul className="stack">
            {numbered(tasks).map(({ item, key }) => (
              <MountedTask key={key} task={item} />
            ))}
          </ul>
          {moment.taskCount > tasks.length && (
            <p className="muted">and {plural(moment.taskCount - tasks.length, "more task")}</p>
          )}
        </Section>
      )}
      {state && machine && <ActiveStates chart={machine.chart} active={state.active} />}
    </>
  );
}
