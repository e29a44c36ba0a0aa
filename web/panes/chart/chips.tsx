import type { ReactElement } from "react";
import { type Badge, useControls, useMarks } from "./marks.ts";
import "./chips.css";

const MOST_BADGES = 4;

function Badges({ badges }: { badges: Badge[] }): ReactElement {
  const { pickFinding } = useControls();
  const { focused } = useMarks(({ lint }) => ({ focused: lint.focused }));
  const shown = badges.filter(({ index }, at) => at < MOST_BADGES || index === focused);
  return (
    <>
      {shown.map(({ index, finding }) => (
        <button
          key={index}
          type="button"
          className="chart-badge"
          data-severity={finding.severity}
          aria-pressed={index === focused}
          aria-label={`Finding ${index + 1}, ${finding.severity}: ${finding.message}`}
          title={finding.message}
          onClick={() => pickFinding(index)}
        >
          {index + 1}
        </button>
      ))}
      {badges.length > shown.length && <span className="chart-chip">+{badges.length - shown.length}</span>}
    </>
  );
}

interface ChipsProps {
  /** Null where the count isn't shown. */
  count: number | null;
  parked?: number;
  badges: Badge[] | undefined;
}

/** The counts and numbered findings on the top right corner of a state or pill. They take no room in the layout. */
export function Chips({ count, parked = 0, badges }: ChipsProps): ReactElement | null {
  if (count === null && parked === 0 && !badges) return null;
  return (
    <span className="chart-chips">
      {parked > 0 && <span className="chart-chip chart-parked">{parked} here</span>}
      {count !== null && <span className={count > 0 ? "chart-chip" : "chart-chip chart-never"}>×{count}</span>}
      {badges && <Badges badges={badges} />}
    </span>
  );
}
