import type { ReactElement } from "react";
import { type Both, SIDES } from "../../../shared/analysis/compare/sides.ts";
import type { ValueAddress } from "../../../shared/queries/page/row-queries.ts";
import { type Change, MOST_LISTED_CHANGES } from "../../../shared/values/changes.ts";
import { plural } from "../../../shared/values/preview.ts";
import { DiffKey } from "../../controls/diff-text.tsx";
import { ChangedWords, sideText } from "../../panes/values/changed-words.tsx";
import { OpenWide, type WideSubject } from "../../panes/values/wide-value.tsx";

interface ChangesTableProps {
  title: string;
  changes: Change[];
  /** The two values that were compared. */
  roots: Both<ValueAddress>;
  /** Said in place of how many paths differ. */
  verdict?: string;
}

function countOf({ length }: Change[]): string {
  if (length === 0) return "the same";
  return length < MOST_LISTED_CHANGES
    ? plural(length, "path differs", "paths differ")
    : `the first ${length} paths that differ`;
}

function ChangeRows({ change, roots }: { change: Change; roots: Both<ValueAddress> }): ReactElement {
  const { path, keys = [], words } = change;
  const subject = (): WideSubject => ({
    values: SIDES.map((side) => ({ ...roots[side], path: [...roots[side].path, ...keys], name: side.toUpperCase() })),
    isOfTwoRuns: true,
  });
  return (
    <>
      <tr>
        <th scope="row">
          <span className="row">
            <span className="grow">{path || "(all of it)"}</span>
            <OpenWide what={path || "all of it"} subject={subject} />
          </span>
        </th>
        {words?.of === "both" ? (
          <td colSpan={2}>
            <DiffKey isOfTwoRuns />
          </td>
        ) : (
          SIDES.map((side) => (
            <td key={side} data-side={side}>
              {sideText(change, side)}
            </td>
          ))
        )}
      </tr>
      {words && (
        <tr>
          <td colSpan={3} className="changed-words">
            <ChangedWords words={words} />
          </td>
        </tr>
      )}
    </>
  );
}

export function ChangesTable({ title, changes, roots, verdict = countOf(changes) }: ChangesTableProps): ReactElement {
  return (
    <table className="changes of-two-runs">
      <caption className="caption">{`${title} · ${verdict}`}</caption>
      {changes.length > 0 && (
        <tbody className="mono">
          <tr>
            <th scope="col" className="muted">
              path
            </th>
            <th scope="col" className="first">
              A
            </th>
            <th scope="col" className="second">
              B
            </th>
          </tr>
          {changes.map((change) => (
            <ChangeRows key={change.path} change={change} roots={roots} />
          ))}
        </tbody>
      )}
    </table>
  );
}
