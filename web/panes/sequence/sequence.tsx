import { type CSSProperties, type ReactElement, useEffect, useMemo, useRef } from "react";
import { numbered } from "../../controls/numbered.ts";
import "./sequence.css";
import type { SystemView } from "../../../shared/replay/actor-system.ts";
import { WindowedList } from "../../controls/virtual-list.tsx";
import { ActorButton } from "../actors/actor-link.tsx";
import { type ListedRowsProps, useListedRows } from "../rows/use-listed-rows.ts";
import { fixedParties, livingStretches, OUTSIDE, partiesOf, steadyColumns } from "./lifelines.ts";
import { Message } from "./message.tsx";

const MESSAGE_HEIGHT = 30;

interface LifelinesProps {
  system: SystemView;
  /** The actors that have a column, by their numbers. */
  parties: number[];
  /** Of the rows that are drawn. */
  indexes: number[];
}

function Lifelines({ system, parties, indexes }: LifelinesProps): ReactElement[] {
  const stretches = parties.flatMap((party, column) =>
    livingStretches(system, party, indexes).map((stretch) => ({ ...stretch, column })),
  );
  return numbered(stretches).map(({ item: { first, rows, column }, key }) => {
    const place = { "--column": column, top: first * MESSAGE_HEIGHT, height: rows * MESSAGE_HEIGHT };
    return <span key={key} className="lifeline" style={place} />;
  });
}

/** A recording's rows as messages between its actors. Of many actors, only those in the rows on screen are drawn. */
export function Sequence(props: ListedRowsProps): ReactElement {
  const { view, matches } = props;
  const system = view.system as SystemView;
  const { list, indexes, focused, rowAt } = useListedRows(props, MESSAGE_HEIGHT);
  const fixed = useMemo(() => fixedParties(system, matches), [system, matches]);
  const columns = useRef<number[]>([]);
  const stillThere = columns.current.filter((party) => party < system.actors.length);
  const parties = fixed ?? steadyColumns(stillThere, partiesOf(system, indexes));
  columns.current = parties;

  const frame = useRef<HTMLDivElement>(null);
  const column = parties.indexOf(system.receivers[focused]);
  useEffect(() => {
    const heading = frame.current?.querySelectorAll(".sequence-parties > li")[column];
    // Just before the frame, which saves a layout on each step.
    const request = requestAnimationFrame(() => heading?.scrollIntoView({ block: "nearest", inline: "nearest" }));
    return () => cancelAnimationFrame(request);
  }, [column]);

  return (
    <div
      ref={frame}
      className="sequence grow"
      onScroll={({ currentTarget }) => currentTarget.style.setProperty("--scrolled", `${currentTarget.scrollLeft}px`)}
    >
      <div className="sequence-sheet column" style={{ "--columns": parties.length } as CSSProperties}>
        <ul className="sequence-parties" aria-label="Lifelines">
          {numbered(parties).map(({ item: party, key }) => (
            <li key={key} className="clip">
              {party === OUTSIDE ? (
                "outside"
              ) : (
                <ActorButton address={system.actors[party].address}>{system.actors[party].name}</ActorButton>
              )}
            </li>
          ))}
        </ul>
        <WindowedList list={list}>
          <div>
            {indexes.map((index) => {
              const from = parties.indexOf(system.senders[index]);
              const to = parties.indexOf(system.receivers[index]);
              return <Message key={index} {...{ system, from, to, index }} {...rowAt(index)} />;
            })}
            <div className="lifelines">
              <Lifelines {...{ system, parties, indexes }} />
            </div>
          </div>
        </WindowedList>
      </div>
    </div>
  );
}
