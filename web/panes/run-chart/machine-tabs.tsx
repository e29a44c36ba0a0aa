import type { ReactElement } from "react";
import { jump } from "../../state/route.ts";

export function MachineTabs({
  ids,
  current,
}: {
  ids: string[];
  current: string | null | undefined;
}): ReactElement | null {
  if (ids.length < 2) return null;
  return (
    <div className="machine-tabs row" role="tablist" aria-label="Machines">
      {ids.map((id) => (
        <button
          key={id}
          type="button"
          role="tab"
          className="button small"
          aria-selected={id === current}
          onClick={() => jump({ machine: id })}
        >
          {id}
        </button>
      ))}
    </div>
  );
}
