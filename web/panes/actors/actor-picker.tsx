import { memo, type ReactElement } from "react";
import "./actors.css";
import type { SystemView } from "../../../shared/replay/actor-system.ts";
import { jump } from "../../state/route.ts";
import { machinesIn } from "./actor-bands.ts";

interface ActorPickerProps {
  a: SystemView | null;
  b: SystemView | null;
  current: string | null;
}

/** Chooses among the machine actors of two recordings. */
export const ActorPicker = memo(function ActorPicker({ a, b, current }: ActorPickerProps): ReactElement {
  const addresses = [
    ...new Set([a, b].flatMap((system) => (system ? machinesIn(system) : [])).map(({ address }) => address)),
  ];
  return (
    <label className="row actor-trail">
      <span className="muted">Actor</span>
      <select className="field small" value={current ?? ""} onChange={({ target }) => jump({ machine: target.value })}>
        {current === null && <option value="">none</option>}
        {addresses.map((address) => (
          <option key={address}>{address}</option>
        ))}
      </select>
    </label>
  );
});
