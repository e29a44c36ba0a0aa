import type { ReactElement } from "react";
import { create } from "zustand";

/** Whether the rules for durable machines are asked for, as with `foldback lint --durable`. */
export const useDurableRules = create(() => ({ isOn: false }));

export function DurableSwitch(): ReactElement {
  const isOn = useDurableRules((state) => state.isOn);
  return (
    <label className="row" title="Also find what can't work where the state is a fold over stored rows">
      <input
        type="checkbox"
        role="switch"
        checked={isOn}
        aria-checked={isOn}
        onChange={({ target }) => useDurableRules.setState({ isOn: target.checked })}
      />
      Rules for durable machines
    </label>
  );
}
