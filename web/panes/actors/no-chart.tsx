import type { ReactElement } from "react";
import { familyOf } from "../../../shared/queries/views/actors.ts";
import type { SystemView } from "../../../shared/replay/actor-system.ts";
import { Notice } from "../../controls/notice.tsx";
import { jump } from "../../state/route.ts";

/** Stands in place of a chart for an actor that is no machine, or that the run doesn't have. */
export function NoChart({ system, address }: { system: SystemView; address: string | undefined }): ReactElement {
  const [root] = system.actors;
  const actor = address === undefined ? root : familyOf(system).byAddress.get(address)?.actor;
  const other = actor ? system.actors[actor.parent] : root;
  const action = other && (
    <button type="button" className="button" onClick={() => jump({ machine: other.address })}>
      Show {other.address}
    </button>
  );
  if (!actor) return <Notice title={`This run has no actor "${address}"`} action={action} />;
  const logic = actor.logic === "other" ? "custom" : actor.logic;
  return (
    <Notice title={`${actor.name} has no chart`} action={action}>
      It runs {logic} logic{actor.src && `, which setup() calls ${actor.src}`}. Its events are among the rows.
    </Notice>
  );
}
