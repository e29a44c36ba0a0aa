import { Fragment, type ReactElement } from "react";
import type { Surroundings } from "../../../shared/sandbox/bundle-host.ts";
import { Menu } from "../../controls/menu.tsx";

/** Which XState folds the machine, and where the replay's world differs from the real one. */
export function SurroundingsMenu({
  surroundings: { xstate, env, inertCalls, missing },
}: {
  surroundings: Surroundings;
}): ReactElement {
  const lists = [
    ["Environment read", env],
    ["Inert calls", inertCalls],
    ["Inert imports", missing],
  ] as const;
  const inert = inertCalls.length + missing.length;
  const notes = [`XState ${xstate.version}`, env.length > 0 && `${env.length} env`, inert > 0 && `${inert} inert`];
  return (
    <Menu className="muted" label={notes.filter(Boolean).join(" · ")}>
      <dl className="stack">
        <dt className="caption">XState {xstate.version}</dt>
        <dd>{xstate.own ? "The project's own copy." : "Foldback's copy, as the project has none installed."}</dd>
        {lists.map(
          ([name, items]) =>
            items.length > 0 && (
              <Fragment key={name}>
                <dt className="caption">{name}</dt>
                <dd className="mono">{items.join(", ")}</dd>
              </Fragment>
            ),
        )}
        {inert > 0 && (
          <dd className="muted">
            A replay writes nothing, starts nothing and reaches no network. These gave values that do nothing.
          </dd>
        )}
      </dl>
    </Menu>
  );
}
