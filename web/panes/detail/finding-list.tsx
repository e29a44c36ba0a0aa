import { type ReactElement, useEffect, useRef } from "react";
import type { LocatedFinding } from "../../../shared/lint/finding.ts";
import { Excerpt } from "../../controls/excerpt.tsx";
import { numbered } from "../../controls/numbered.ts";

interface FindingListProps {
  findings: LocatedFinding[];
  focused: number | null;
  onFocus(index: number): void;
}

function captionOf(findings: LocatedFinding[]): string {
  if (findings.some(({ refused }) => refused)) return "Smithers will refuse to mount this machine";
  return findings.some(({ severity }) => severity === "error")
    ? "Smithers mounts this machine, but it can go wrong"
    : "Warnings";
}

export function FindingList({ findings, focused, onFocus }: FindingListProps): ReactElement {
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => void list.current?.children[focused ?? -1]?.scrollIntoView({ block: "nearest" }), [focused]);
  return (
    <section className="stack" aria-label="Lint findings">
      <h3 className="caption">{captionOf(findings)}</h3>
      <ol ref={list} className="stack">
        {numbered(findings).map(({ item, key }) => (
          <li
            key={key}
            className={`card finding ${item.severity === "error" ? "bad" : "warn"}`}
            aria-current={key === focused || undefined}
            onPointerDown={() => onFocus(key)}
          >
            <button type="button" className="finding-code mono" onClick={() => onFocus(key)}>
              {key + 1} {item.severity === "warning" && "warning "}
              {item.code}
            </button>
            <p>{item.message}</p>
            <p className="muted">Instead: {item.instead}</p>
            <Excerpt location={item} />
          </li>
        ))}
      </ol>
    </section>
  );
}
