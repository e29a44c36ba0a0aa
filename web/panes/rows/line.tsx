import { memo, type ReactElement } from "react";
import type { RowLine } from "../../../shared/queries/views/row-line.ts";
import { FATE_LOOKS, FateMark } from "../../controls/fate.tsx";
import { shift } from "../../state/route.ts";
import type { ListedRow } from "./use-listed-rows.ts";

function briefOf({ destination, brief }: RowLine): string {
  const arrow = destination === null ? "" : `→ ${destination}`;
  return [arrow, brief].filter(Boolean).join("   ");
}

interface LineProps extends ListedRow {
  /** In a recording: its sender and its receiver. */
  route: string | null;
}

export const Line = memo(function Line({ seq, line, current, tag, route }: LineProps): ReactElement {
  const tagTone = tag === "what-if" ? "second" : "muted";
  return (
    <button
      type="button"
      className="row-line"
      aria-current={current || undefined}
      data-routed={route !== null || undefined}
      tabIndex={current ? 0 : -1}
      onClick={() => shift({ at: seq, task: undefined, attempt: undefined })}
    >
      <span className="muted">{seq}</span>
      {route === null ? (
        <span className="muted">{line?.kind}</span>
      ) : (
        <span className="clip muted" title={line && `${line.sender ?? "outside"} → ${line.actor}`}>
          {route}
        </span>
      )}
      <span className="clip" title={line?.name}>
        {line?.name}
      </span>
      {route === null && <span className="clip">{line?.events}</span>}
      <span className={`row ${line?.fate ? FATE_LOOKS[line.fate].tone : ""}`}>
        {line?.fate && <FateMark fate={line.fate} />}
        {line?.fate}
      </span>
      <span className="clip muted row-brief" title={line && briefOf(line)}>
        {line && briefOf(line)}
      </span>
      <span className={`row-tag ${line?.breach ? "bad" : tagTone}`}>{line?.breach ?? tag}</span>
    </button>
  );
});
