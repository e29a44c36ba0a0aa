import { ChevronDown, ChevronRight } from "lucide-react";
import { type CSSProperties, memo, type ReactElement, useEffect, useMemo, useRef, useState } from "react";
import { rowOrStart } from "../../../shared/values/sentence.ts";
import "./actors.css";
import { uncertainAt } from "../../../shared/analysis/uncertain-at.ts";
import { type ActorStanding, familyOf, type PlacedActor, standingAt } from "../../../shared/queries/views/actors.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import type { SystemView } from "../../../shared/replay/actor-system.ts";
import { useListWindow, WindowedList } from "../../controls/virtual-list.tsx";
import { useCommands } from "../../state/commands.ts";
import { jump, shift } from "../../state/route.ts";
import { type RunSession, useSession, useShownActor } from "../../state/run-session.ts";
import { STATUS_LOOKS, standingText } from "./standing-text.ts";

const LINE_HEIGHT = 38;
const DEEPEST_INDENT = 6;

/** Those that have started by the position, and lie under no closed actor. */
function listedAt(system: SystemView, position: number, closed: ReadonlySet<string>): PlacedActor[] {
  let closedDepth = Number.POSITIVE_INFINITY;
  return familyOf(system).ordered.filter(({ actor, depth }) => {
    if (depth > closedDepth) return false;
    closedDepth = closed.has(actor.address) ? depth : Number.POSITIVE_INFINITY;
    return actor.positions[0] <= position;
  });
}

interface ActorLineProps {
  placed: PlacedActor;
  text: string;
  tone: string;
  /** Undefined for an actor without children. */
  isOpen: boolean | undefined;
  isShown: boolean;
  isTabStop: boolean;
  onToggle(address: string): void;
}

const ActorLine = memo(function ActorLine(props: ActorLineProps): ReactElement {
  const { placed, text, tone, isOpen, isShown, isTabStop, onToggle } = props;
  const { address, name, logic } = placed.actor;
  const Arrow = isOpen ? ChevronDown : ChevronRight;
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the tree handles its keys.
    <div
      role="treeitem"
      className="side-item actor-line"
      aria-level={placed.depth + 1}
      aria-expanded={isOpen}
      aria-selected={isShown}
      aria-current={isShown || undefined}
      tabIndex={isTabStop ? 0 : -1}
      data-actor={address}
      title={`${address}\n${text}`}
      style={{ "--depth": Math.min(placed.depth, DEEPEST_INDENT) } as CSSProperties}
      onClick={() => jump({ machine: address })}
    >
      {isOpen !== undefined && (
        <Arrow
          className="actor-arrow muted"
          size={20}
          onClick={(event) => {
            event.stopPropagation();
            onToggle(address);
          }}
        />
      )}
      <span className="clip">
        {name} {logic !== "machine" && <small className="muted">{logic}</small>}
      </span>
      <span className={`actor-state mono clip ${tone}`}>{text}</span>
    </div>
  );
});

function toggled(addresses: ReadonlySet<string>, address: string): ReadonlySet<string> {
  const next = new Set(addresses);
  if (!next.delete(address)) next.add(address);
  return next;
}

/** The actors at the playhead. Left and Right step through rows here too, so Enter opens and closes an actor. */
export function ActorTree({ session, view }: { session: RunSession; view: RunView }): ReactElement {
  const system = view.system as SystemView;
  const position = useSession(session, ({ moment }) => moment?.position ?? 0);
  const seq = useSession(session, ({ moment }) => moment?.seq ?? -1);
  const doubts = useSession(session, (state) => state.doubts);
  const shown = useShownActor(session);
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const [toggle] = useState(() => (address: string) => setClosed((now) => toggled(now, address)));
  const listed = useMemo(() => listedAt(system, position, closed), [system, position, closed]);
  const current = listed.findIndex(({ actor }) => actor.address === shown);

  // The root stays in view above the rest, or the list would jump to it at each of its rows.
  const [root] = listed;
  const list = useListWindow({ count: Math.max(0, listed.length - 1), rowHeight: LINE_HEIGHT, focus: current - 1 });
  const below = listed.slice(list.from + 1, list.to + 1);
  const isBelowShown = below.includes(listed[current]);

  const tree = useRef<HTMLDivElement>(null);
  const hadFocus = tree.current?.contains(document.activeElement);
  useEffect(() => {
    if (hadFocus) tree.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
  });

  function move(by: number): void {
    const pinned = listed.findIndex(({ actor }) => actor.address === session.playhead.machine);
    const next = listed[(pinned < 0 ? current : pinned) + by];
    if (next) shift({ machine: next.actor.address });
  }
  useCommands(() => [
    { title: "Previous actor", keys: ["k"], run: () => move(-1) },
    { title: "Next actor", keys: ["j"], run: () => move(1) },
  ]);

  function lineOf(placed: PlacedActor, isTabStop: boolean): ReactElement {
    const { actor, children } = placed;
    const standing = standingAt(system, actor, position) as ActorStanding;
    const isUncertain = uncertainAt(doubts, actor.address, position) !== undefined;
    const hasChildren = children[0]?.actor.positions[0] <= position;
    return (
      <ActorLine
        key={actor.address}
        placed={placed}
        text={`${isUncertain ? "uncertain: " : ""}${standingText(view, standing)}`}
        tone={isUncertain ? "warn" : STATUS_LOOKS[standing.status].tone}
        isOpen={hasChildren ? !closed.has(actor.address) : undefined}
        isShown={actor.address === shown}
        isTabStop={isTabStop}
        onToggle={toggle}
      />
    );
  }

  return (
    <section className="column pane" aria-label="Actors">
      <h2 className="caption clip actors-heading">Actors at {rowOrStart(seq)}</h2>
      <div
        ref={tree}
        role="tree"
        className="column grow"
        aria-label="Actors"
        onKeyDown={(event) => {
          const address = (event.target as HTMLElement).dataset.actor;
          if (event.key === "ArrowUp") move(-1);
          else if (event.key === "ArrowDown") move(1);
          else if (event.key === "Enter" && address !== undefined) toggle(address);
          else return;
          event.preventDefault();
        }}
      >
        {root && lineOf(root, !isBelowShown)}
        <WindowedList list={list}>{below.map((placed) => lineOf(placed, placed === listed[current]))}</WindowedList>
      </div>
    </section>
  );
}
