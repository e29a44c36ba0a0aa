import { Fragment, type ReactElement } from "react";
import "./actors.css";
import { familyOf, lineOf, standingAt } from "../../../shared/queries/views/actors.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import type { SystemView } from "../../../shared/replay/actor-system.ts";
import { useCommands } from "../../state/commands.ts";
import { jump, useRoute } from "../../state/route.ts";
import { type RunSession, useSession, useShownActor } from "../../state/run-session.ts";
import { ActorButton } from "./actor-link.tsx";
import { placeText, STATUS_LOOKS, seqAt } from "./standing-text.ts";

/** Names the actor whose chart is on screen, with its ancestors, and says so where it isn't running. */
export function ActorTrail({ session, view }: { session: RunSession; view: RunView }): ReactElement {
  const system = view.system as SystemView;
  const shown = useShownActor(session);
  const position = useSession(session, ({ moment }) => moment?.position ?? 0);
  const isPinned = useRoute(({ route }) => "machine" in route && route.machine !== undefined);
  const actor = familyOf(system).byAddress.get(shown ?? "")?.actor;
  const ancestors = lineOf(system, actor).slice(1).reverse();
  const standing = actor && standingAt(system, actor, position);
  const toggle = (): void => jump({ machine: isPinned ? undefined : shown });
  useCommands(() => [{ title: "Follow each row's receiver, or stay on this actor", keys: ["a"], run: toggle }]);
  return (
    <div className="row actor-trail">
      <nav className="row" aria-label="Actor's address">
        {ancestors.map(({ address, name }) => (
          <Fragment key={address}>
            <ActorButton address={address}>{name}</ActorButton>
            <span className="muted">/</span>
          </Fragment>
        ))}
        <b className="clip">{actor?.name}</b>
      </nav>
      <span className="grow clip" role="status">
        {actor && !standing && (
          <>
            <span className="warn">hasn't started yet: it starts </span>
            <button type="button" className="link" onClick={() => jump({ at: seqAt(view, actor.positions[0]) })}>
              {placeText(view, actor.positions[0])}
            </button>
          </>
        )}
        {standing && standing.status !== "active" && (
          <span className={STATUS_LOOKS[standing.status].tone}>
            {STATUS_LOOKS[standing.status].word} {placeText(view, standing.since)}
          </span>
        )}
      </span>
      {system.actors.length > 1 && (
        <button
          type="button"
          className="button small"
          aria-pressed={!isPinned}
          title="As you step, show the chart of the actor that took the row"
          onClick={toggle}
        >
          Follow the receiver
        </button>
      )}
    </div>
  );
}
