import type { ReactElement } from "react";
import type { Moment } from "../../../shared/queries/views/moment.ts";
import type { Change } from "../../../shared/values/changes.ts";
import type { Path } from "../../../shared/values/entries.ts";
import { numbered } from "../../controls/numbered.ts";
import { Section } from "../../controls/section.tsx";
import { ChangedWords, sideText } from "../values/changed-words.tsx";
import { OpenWide, type WideSubject } from "../values/wide-value.tsx";

interface RowChangesProps {
  title: string;
  changes: Change[];
  moment: Moment;
  /** The machine whose context changed. */
  machine: string | null;
}

/** What a row changed in a context, and within its texts. */
export function RowChanges({
  title,
  changes,
  moment: { run, seq, explanation },
  machine,
}: RowChangesProps): ReactElement {
  function beforeAndAfter(keys: Path): WideSubject {
    const address = { run, machine, path: ["context", ...keys] };
    const before = { ...address, seq: seq - 1, name: "Before" };
    return { values: [before, { ...address, seq, name: "After" }] };
  }
  return (
    <Section title={title}>
      {numbered(changes).map(({ item: change, key }) => {
        const { path, keys, words } = change;
        return (
          <div key={key} className="change">
            <code>
              {path}{" "}
              {words?.of !== "both" && (
                <>
                  <span className="muted">{sideText(change, "a")} →</span>{" "}
                  <span className="first">{sideText(change, "b")}</span>
                </>
              )}
            </code>
            {keys && <OpenWide what={`the change to ${path || "context"}`} subject={() => beforeAndAfter(keys)} />}
            {words && <ChangedWords words={words} />}
          </div>
        );
      })}
      {explanation?.hasMoreChanges && <p className="muted">These are the first {changes.length} changes.</p>}
    </Section>
  );
}
