import { type ReactElement, useEffect, useRef, useState } from "react";
import type { LocatedFinding } from "../../../shared/lint/finding.ts";
import { Excerpt } from "../../controls/excerpt.tsx";
import { type FindingPlace, groupByRule, placesOf } from "../chart/finding-groups.ts";

/** A rule with more findings than this folds the rest away. */
const SHOWN_AT_FIRST = 3;

interface FindingListProps {
  findings: LocatedFinding[];
  focused: number | null;
  onFocus(index: number): void;
  /** The project doesn't use Smithers, so the caption doesn't speak of it. */
  withoutSmithers?: boolean;
}

function captionOf({ findings, withoutSmithers }: FindingListProps): string {
  if (findings.some(({ refused }) => refused)) {
    return withoutSmithers ? "This machine can't be folded" : "Smithers will refuse to mount this machine";
  }
  return findings.some(({ severity }) => severity === "error") ? "This machine can go wrong" : "Warnings";
}

/** One rule's findings. Only one of them shows its code, and advice that they share is given once. */
function RuleCard({ places, findings, focused, onFocus }: FindingListProps & { places: FindingPlace[] }): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  const [{ index: first, rule }] = places;
  const { code, severity, instead } = findings[first];
  const indexes = places.map(({ index }) => index);
  const hasFocus = focused !== null && indexes.includes(focused);
  const detailed = hasFocus ? focused : first;
  const sharesAdvice = indexes.every((index) => findings[index].instead === instead);
  const shown = indexes.filter((index, at) => showsAll || at < SHOWN_AT_FIRST || index === focused);
  return (
    <li className={`card finding ${severity === "error" ? "bad" : "warn"}`} data-focused={hasFocus || undefined}>
      <button type="button" className="finding-code mono" onClick={() => onFocus(first)}>
        {rule} {severity === "warning" && "warning "}
        {code}
        {places.length > 1 && ` ×${places.length}`}
      </button>
      {shown.map((index) => (
        <div key={index} className="stack finding-item" aria-current={index === focused || undefined}>
          <button type="button" className="finding-message" onClick={() => onFocus(index)}>
            {findings[index].message}
          </button>
          {index === detailed && !sharesAdvice && <p className="muted">Instead: {findings[index].instead}</p>}
          {index === detailed && <Excerpt location={findings[index]} />}
        </div>
      ))}
      {shown.length < places.length && (
        <button type="button" className="button small finding-more" onClick={() => setShowsAll(true)}>
          Show {places.length - shown.length} more
        </button>
      )}
      {sharesAdvice && <p className="muted">Instead: {instead}</p>}
    </li>
  );
}

export function FindingList(props: FindingListProps): ReactElement {
  const { findings, focused } = props;
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    if (focused !== null) list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [focused]);
  return (
    <section className="stack" aria-label="Lint findings">
      <h3 className="caption">{captionOf(props)}</h3>
      <ol ref={list} className="stack">
        {groupByRule(placesOf(findings)).map((places) => (
          <RuleCard key={places[0].rule} places={places} {...props} />
        ))}
      </ol>
    </section>
  );
}
