import { X } from "lucide-react";
import { Fragment, type ReactElement, type ReactNode, useEffect, useRef } from "react";
import {
  type Chart,
  type ChartAction,
  type ChartState,
  type ChartTransition,
  stateName,
} from "../../../shared/machine/chart.ts";
import type { Queries } from "../../../shared/queries/catalogue.ts";
import { Excerpt } from "../../controls/excerpt.tsx";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import type { ChartTarget } from "../chart/statechart.tsx";

export type DefinitionSubject = Parameters<Queries["locate"]>[0]["of"];

type DefinitionFacts = [name: string, value: string | null | undefined][];

const namesOf = (actions: ChartAction[]): string => actions.map(({ label }) => label).join(", ");

function stateFacts(chart: Chart, state: ChartState): DefinitionFacts {
  const handled = chart.transitions.filter(({ source }) => source === state.id).map(({ label }) => label);
  return [
    ["id", state.id],
    ["type", state.history ? `${state.history} history` : state.type],
    ["task", state.taskId?.text],
    ["tool", state.tool],
    [
      "invokes",
      state.invokes.map(({ src, name }) => (src === "actor" || src === name ? name : `${name} (${src})`)).join(", "),
    ],
    ["tags", state.tags.join(", ")],
    ["entry", namesOf(state.entry)],
    ["exit", namesOf(state.exit)],
    ["handles", [...new Set(handled)].join(", ")],
  ];
}

function transitionFacts(chart: Chart, transition: ChartTransition): DefinitionFacts {
  const names = (ids: string[]): string =>
    chart.states
      .filter(({ id }) => ids.includes(id))
      .map(stateName)
      .join(", ");
  return [
    ["from", names([transition.source])],
    ["to", names(transition.targets) || "no target"],
    ["branch", transition.branches > 1 ? `${transition.branch + 1} of ${transition.branches}` : null],
    ["guard", transition.guard?.label],
    ["actions", namesOf(transition.actions)],
    ["re-enters", transition.reenter ? "yes" : null],
  ];
}

interface DefinitionCardProps {
  chart: Chart;
  target: ChartTarget;
  subject: DefinitionSubject;
  /** Where the chart is a child machine's, the way to it from the subject. */
  within?: string[];
  onClose(): void;
  /** Its visits. */
  children?: ReactNode;
}

/** The state or the arrow that was clicked. */
export function DefinitionCard({
  chart,
  target,
  subject,
  within,
  onClose,
  children,
}: DefinitionCardProps): ReactElement | null {
  const { value: location } = useAnswer(JSON.stringify([subject, within, target.id]), chart, () =>
    queries.locate({ of: subject, within, id: target.id }),
  );
  const state = chart.states.find(({ id }) => id === target.id);
  const transition = chart.transitions.find(({ id }) => id === target.id);
  const facts = state ? stateFacts(chart, state) : transition && transitionFacts(chart, transition);
  const description = (state ?? transition)?.description;
  const heading = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each pick scrolls.
  useEffect(() => void heading.current?.scrollIntoView({ block: "nearest" }), [target]);
  if (!facts) return null;
  return (
    <section className="card" aria-label="Definition">
      <div ref={heading} className="row" style={{ scrollMargin: 24 }}>
        <h3 className="grow clip">{state ? stateName(state) : transition?.label}</h3>
        <button type="button" className="copy" aria-label="Close the definition" onClick={onClose}>
          <X size={14} />
        </button>
      </div>
      {description && <p>{description}</p>}
      <dl className="facts">
        {facts.map(
          ([name, value]) =>
            value && (
              <Fragment key={name}>
                <dt>{name}</dt>
                <dd className="mono">{value}</dd>
              </Fragment>
            ),
        )}
      </dl>
      {location && <Excerpt location={location} plain />}
      {children}
    </section>
  );
}
