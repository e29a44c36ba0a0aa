import { Fragment, type ReactElement } from "react";
import type { RecordedMoment } from "../../../shared/queries/views/recorded-moment.ts";
import type { RecordedRow, RowCheck } from "../../../shared/replay/actor-system.ts";
import { plural } from "../../../shared/values/preview.ts";
import { rowOrStart } from "../../../shared/values/sentence.ts";
import { FileLine } from "../../controls/excerpt.tsx";
import { numbered } from "../../controls/numbered.ts";
import { Section } from "../../controls/section.tsx";
import { SentenceText } from "../../controls/sentence.tsx";
import { jump } from "../../state/route.ts";
import { ActorButton } from "./actor-link.tsx";
import { STATUS_LOOKS } from "./standing-text.ts";

function Sender({ address }: { address: string | null }): ReactElement {
  return address === null ? <span>outside</span> : <ActorButton address={address} />;
}

function Causes({ causes }: Pick<RecordedRow, "causes">): ReactElement | null {
  const first = causes.at(-1);
  if (!first) return null;
  return (
    <p>
      Caused by{" "}
      {causes.map(({ seq, event }, index) => (
        <Fragment key={seq}>
          {index > 0 && " ← "}
          <button type="button" className="link" title={event ?? undefined} onClick={() => jump({ at: seq })}>
            {rowOrStart(seq)}
          </button>
        </Fragment>
      ))}
      {first.event !== null && (
        <>
          , <code>{first.event}</code> from <Sender address={first.sender} />
        </>
      )}
    </p>
  );
}

/** Who sent the row to whom, and what led to that. `lost` counts the rows that are missing just before it. */
export function RowRoute({ row, lost }: { row: RecordedRow; lost: number | undefined }): ReactElement {
  return (
    <div className="row-route muted">
      <p>
        From <Sender address={row.sender} /> to <ActorButton address={row.actor} />
      </p>
      <Causes causes={row.causes} />
      {lost !== undefined && <p className="warn">{plural(lost, "row")} just before this one could not be kept.</p>}
    </div>
  );
}

function TodaysCode({ check: { verdict, text } }: { check: RowCheck }): ReactElement | null {
  if (verdict === "agrees") return <p className="good">✓ Today's code does the same.</p>;
  if (text.length === 0) return null;
  if (verdict !== "differs") {
    return (
      <p className="muted">
        <SentenceText text={text} />
      </p>
    );
  }
  return (
    <div className="card" data-tone="warn">
      <h3 className="warn">Today's code differs here</h3>
      <p>
        <SentenceText text={text} />
      </p>
    </div>
  );
}

/** The actions that ran, the actors that started or ended, and how today's code compares. */
export function RowEffects({ recorded }: { recorded: RecordedMoment }): ReactElement {
  const { row, actionLocations, check } = recorded;
  return (
    <>
      {row && row.actions.length > 0 && (
        <Section title="Actions run">
          <ol className="stack">
            {numbered(row.actions).map(({ item, key }) => {
              const location = actionLocations[key];
              return (
                <li key={key} className="row-action">
                  <code>{item}</code>
                  {location && <FileLine location={location} />}
                </li>
              );
            })}
          </ol>
        </Section>
      )}
      <TodaysCode check={check} />
      {row && row.lives.length > 0 && (
        <Section title="Actors started and ended">
          <ul>
            {numbered(row.lives).map(({ item: { actor, change }, key }) => {
              const { word, tone } = change === "started" ? { word: change, tone: "muted" } : STATUS_LOOKS[change];
              return (
                <li key={key}>
                  <ActorButton address={actor} /> <span className={tone}>{word}</span>
                </li>
              );
            })}
          </ul>
        </Section>
      )}
    </>
  );
}
