import { memo, type ReactElement } from "react";
import type { RowLine } from "../../../shared/queries/views/row-line.ts";
import { FATE_LOOKS, FateMark } from "../../controls/fate.tsx";
import { shift } from "../../state/route.ts";

function briefOf({ destination, brief }: RowLine): string {
  const arrow = destination === null ? "" : `→ ${destination}`;
  return [arrow, brief].filter(Boolean).join("   ");
}

interface LineProps {
  seq: number;
  /** Undefined until the worker has answered. */
  line: RowLine | undefined;
  current: boolean;
  tag: string;
}

export const Line = memo(function Line({ seq, line, current, tag }: LineProps): ReactElement {
  const tagTone = tag === "what-if" ? "second" : "muted";
  return (
    <button
      type="button"
      className="row-line"
      aria-current={current || undefined}
      tabIndex={current ? 0 : -1}
      onClick={() => shift({ at: seq, task: undefined, attempt: undefined })}
    >
      <span className="muted">{seq}</span>
      <span className="muted">{line?.kind}</span>
      <span className="clip">{line?.name}</span>
      <span className="clip">{line?.events}</span>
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
