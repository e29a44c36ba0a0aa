import { type CSSProperties, memo, type ReactElement } from "react";
import type { RowLine } from "../../../shared/queries/views/row-line.ts";
import type { SystemView } from "../../../shared/replay/actor-system.ts";
import { FATES, PROBLEM_FATES } from "../../../shared/replay/fate.ts";
import { FATE_LOOKS } from "../../controls/fate.tsx";
import { shift } from "../../state/route.ts";

interface MessageProps {
  system: SystemView;
  /** The columns of its sender and its receiver. */
  from: number;
  to: number;
  index: number;
  seq: number;
  /** Undefined until the worker has answered. */
  line: RowLine | undefined;
  current: boolean;
  tag: string;
}

/** One of XState's own events is called what the receiver's chart calls it. */
function labelOf({ actors, charts, receivers }: SystemView, index: number, type: string): string {
  const chart = type.startsWith("xstate.") ? charts[actors[receivers[index]]?.chart]?.chart : undefined;
  return chart?.transitions.find(({ event }) => event === type)?.label ?? type.replace(/^xstate\./, "");
}

function outcomeOf({ fate, destination, brief }: RowLine): string {
  if (destination !== null) return `→ ${destination}`;
  return (fate === "updated" ? brief : fate) ?? "";
}

/** A row as an arrow from its sender's lifeline to its receiver's, with what it did there. */
export const Message = memo(function Message(props: MessageProps): ReactElement {
  const { system, from, to, index, seq, line, current, tag } = props;
  const fate = FATES[system.fates[index]];
  const { tone } = FATE_LOOKS[fate];
  const place = { "--from": Math.min(from, to), "--span": Math.abs(to - from), "--to": to } as CSSProperties;
  const way = from === to ? "self" : from < to ? "right" : "left";
  const words = line && `${line.name} from ${line.sender ?? "outside"} to ${line.actor}, ${outcomeOf(line)}`;
  return (
    <button
      type="button"
      className="message"
      aria-current={current || undefined}
      aria-label={`Row ${seq}: ${words ?? ""}`}
      title={words}
      tabIndex={current ? 0 : -1}
      data-way={way}
      onClick={() => shift({ at: seq })}
    >
      <span className="message-seq muted">{seq}</span>
      <span className={`message-arrow ${PROBLEM_FATES.includes(fate) ? tone : ""}`} style={place}>
        {way !== "self" && <span className="message-label clip">{line && labelOf(system, index, line.name)}</span>}
      </span>
      <span className="message-outcome clip" style={place} data-before={(way === "left" && to > 0) || undefined}>
        {way === "self" && line && `${labelOf(system, index, line.name)} `}
        <span className={tone}>{line && outcomeOf(line)}</span> <span className="second">{tag}</span>
      </span>
    </button>
  );
});
