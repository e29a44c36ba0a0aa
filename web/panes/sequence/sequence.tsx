import { type CSSProperties, type ReactElement, useEffect, useMemo, useRef } from "react";
import "./sequence.css";
import type { SystemView } from "../../../shared/replay/actor-system.ts";
import { VirtualList } from "../../controls/virtual-list.tsx";
import { ActorButton } from "../actors/actor-link.tsx";
import { type ListedRowsProps, useListedRows } from "../rows/use-listed-rows.ts";
import { fixedParties, OUTSIDE, partiesOf } from "./lifelines.ts";
import { Message } from "./message.tsx";

const MESSAGE_HEIGHT = 30;
const MOST_EMPTY_COLUMNS = 2;

/** A recording's rows as messages between its actors. Of many actors, only those in the rows on screen are drawn. */
export function Sequence(props: ListedRowsProps): ReactElement {
  const { view, matches } = props;
  const system = view.system as SystemView;
  const { list, indexes, indexAt, rowAt } = useListedRows(props);
  const fixed = useMemo(() => fixedParties(system, matches), [system, matches]);
  const onScreen = fixed ?? partiesOf(system, indexes);
  // biome-ignore lint/correctness/useExhaustiveDependencies: while its content is the same, no message is drawn again.
  const parties = useMemo(() => onScreen, [onScreen.join()]);

  // A change of width moves every message, so the sheet keeps its columns while a few of them are empty.
  const columns = useRef(0);
  const empty = columns.current - parties.length;
  if (fixed || empty < 0 || empty > MOST_EMPTY_COLUMNS) columns.current = parties.length;

  const frame = useRef<HTMLDivElement>(null);
  const column = parties.indexOf(system.receivers[indexAt(list.focus)]);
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
      <div className="sequence-sheet column" style={{ "--columns": columns.current } as CSSProperties}>
        <ul className="sequence-parties" aria-label="Lifelines">
          {parties.map((party) => (
            <li key={party} className="clip">
              {party === OUTSIDE ? (
                "outside"
              ) : (
                <ActorButton address={system.actors[party].address}>{system.actors[party].name}</ActorButton>
              )}
            </li>
          ))}
        </ul>
        <VirtualList {...list} rowHeight={MESSAGE_HEIGHT}>
          {(first, end) =>
            Array.from({ length: end - first }, (_, offset) => {
              const index = indexAt(first + offset);
              // A row that has just come into view waits a frame for its lifelines.
              const isPlaced = fixed || indexes.includes(index);
              if (!isPlaced) return <div key={index} className="message" />;
              return <Message key={index} {...{ system, parties, index }} {...rowAt(index)} />;
            })
          }
        </VirtualList>
      </div>
    </div>
  );
}
