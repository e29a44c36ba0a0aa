import type { ReactElement } from "react";
import type { Change } from "../../../shared/values/differences.ts";
import { plural } from "../../../shared/values/preview.ts";

export function ChangesTable({ title, changes }: { title: string; changes: Change[] }): ReactElement {
  const verdict = changes.length === 0 ? "the same" : plural(changes.length, "path differs", "paths differ");
  return (
    <table className="changes">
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
          {changes.map(({ path, a, b }) => (
            <tr key={path}>
              <th scope="row">{path || "(all of it)"}</th>
              <td>{a}</td>
              <td>{b}</td>
            </tr>
          ))}
        </tbody>
      )}
    </table>
  );
}
