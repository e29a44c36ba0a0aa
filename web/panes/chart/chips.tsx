import type { ReactElement } from "react";
import type { FindingPlace } from "./finding-groups.ts";
import { useControls, useMarks } from "./marks.ts";
import "./chips.css";

/** Stands for the findings of one rule. Each click goes to the next of them. */
function Badge({ places }: { places: FindingPlace[] }): ReactElement | null {
  const { pickFinding } = useControls();
  const { findings, focused } = useMarks(({ lint }) => ({ findings: lint.findings, focused: lint.focused }));
  const [{ index, rule }] = places;
  // The layout of earlier findings stays on show while the next is made.
  const finding = findings[index];
  if (!finding) return null;
  const at = places.findIndex((place) => place.index === focused);
  const text = finding.message + (places.length > 1 ? ` And ${places.length - 1} more here.` : "");
  return (
    <button
      type="button"
      className="chart-badge chart-disc"
      data-severity={finding.severity}
      aria-pressed={at >= 0}
      aria-label={`Finding ${rule}, ${finding.severity}: ${text}`}
      title={text}
      onClick={() => pickFinding(places[(at + 1) % places.length].index)}
    >
      {rule}
    </button>
  );
}

/** The layout has made room for these inside their state or pill. */
export function Badges({ badges }: { badges: FindingPlace[][] }): ReactElement | null {
  if (badges.length === 0) return null;
  return (
    <span className="chart-badges">
      {badges.map((places) => (
        <Badge key={places[0].rule} places={places} />
      ))}
    </span>
  );
}

interface ChipsProps {
  /** Null where the count isn't shown. */
  count: number | null;
  parked?: number;
}

/** The counts on the top right corner of a state or an arrow's pill, and at the end of a listed handler. */
export function Chips({ count, parked = 0 }: ChipsProps): ReactElement | null {
  if (count === null && parked === 0) return null;
  return (
    <span className="chart-chips">
      {parked > 0 && <span className="chart-chip chart-parked">{parked.toLocaleString("en-US")} here</span>}
      {count !== null && <span className={count > 0 ? "chart-chip" : "chart-chip chart-never"}>×{count}</span>}
    </span>
  );
}
