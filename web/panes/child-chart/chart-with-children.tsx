import { Fragment, type ReactElement, useState } from "react";
import "./child-chart.css";
import { Notice } from "../../controls/notice.tsx";
import { ProblemText } from "../../controls/sentence.tsx";
import { can } from "../../state/abilities.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { type ChartChild, type ChartTarget, Statechart, type StatechartProps } from "../chart/statechart.tsx";
import { DefinitionCard, type DefinitionSubject } from "../detail/definition-card.tsx";

interface ChildChartProps {
  subject: DefinitionSubject;
  /** The children that lead here, from the subject down. */
  trail: ChartChild[];
  /** Changes when the user's files do. */
  version: unknown;
  onChild(child: ChartChild): void;
}

function ChildChart({ subject, trail, version, onChild }: ChildChartProps): ReactElement {
  const within = trail.map(({ src }) => src);
  const key = JSON.stringify([subject, within]);
  const { value: chart, problem } = useAnswer(key, version, () => queries.childChart({ of: subject, within }));
  const [target, setTarget] = useState<ChartTarget | null>(null);
  if (problem) {
    return (
      <Notice kind="failed" title="This machine can't be shown">
        <ProblemText problem={problem} />
      </Notice>
    );
  }
  if (!chart) return <Notice kind="loading" title="Loading the machine" />;
  return (
    <>
      <Statechart
        chart={chart}
        label={`Statechart of ${trail.at(-1)?.name}`}
        selected={target}
        onSelect={setTarget}
        onChild={onChild}
      />
      {target && (
        <div className="child-definition">
          <DefinitionCard
            chart={chart}
            target={target}
            subject={subject}
            within={within}
            onClose={() => setTarget(null)}
          />
        </div>
      )}
    </>
  );
}

/** A machine's chart, which gives way to a child machine's at a click. Given `onChild`, it leaves that to its owner. */
export function ChartWithChildren({
  subject,
  ...props
}: StatechartProps & { subject: DefinitionSubject }): ReactElement {
  const { chart, selected, focusedFinding, onChild } = props;
  // Whatever else is picked on the page is on the parent's chart, and so leads back to it.
  const scene = JSON.stringify([subject, selected, focusedFinding]);
  const [opened, setOpened] = useState({ scene, trail: [] as ChartChild[] });
  if (opened.scene !== scene) setOpened({ scene, trail: [] });
  const { trail } = opened;
  const goTo = (next: ChartChild[]): void => setOpened({ scene, trail: next });
  const open = (child: ChartChild): void => goTo([...trail, child]);
  if (trail.length === 0) return <Statechart {...props} onChild={onChild ?? (can.replay ? open : undefined)} />;

  const above = [subject.machine ?? chart.states[0].key, ...trail.slice(0, -1).map(({ name }) => name)];
  return (
    <div className="column">
      <nav className="row child-trail" aria-label="Parent machines">
        {above.map((name, depth) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a machine may invoke one of the same name.
          <Fragment key={depth}>
            <button type="button" className="button small" onClick={() => goTo(trail.slice(0, depth))}>
              {depth === 0 ? `← ${name}` : name}
            </button>
            <span className="muted">/</span>
          </Fragment>
        ))}
        <b className="clip">{trail.at(-1)?.name}</b>
        {"run" in subject && <span className="muted clip">As today's code defines it, with no state of this run</span>}
      </nav>
      <div className="grow child-chart">
        <ChildChart key={trail.length} subject={subject} trail={trail} version={chart} onChild={open} />
      </div>
    </div>
  );
}
