import type { ReactElement } from "react";
import { editSideOf, sideName } from "../../../shared/runs/edit-side.ts";
import { textOf } from "../../../shared/values/sentence.ts";
import { Link } from "../../controls/link.tsx";
import { runTitle, StatusIcon, statusOf } from "../../controls/run-status.tsx";
import { VirtualList } from "../../controls/virtual-list.tsx";
import type { ChangedRun } from "../../state/edit.ts";
import { type Route, useRoute } from "../../state/route.ts";

const ROW_HEIGHT = 26;
/** The half row shows that there are more. */
const ROWS_SHOWN = 4.5;

function comparisonOf({ run, effect }: ChangedRun, base: string): Route {
  const a = sideName({ run: run.id, side: "before", base });
  const b = sideName({ run: run.id, side: "after", base });
  return { screen: "compare", a, b, at: effect.seq, machine: effect.machine };
}

/** Each leads to the run before and after the edit, at the first row that differs. */
export function ChangedRuns({ changed, base }: { changed: ChangedRun[]; base: string }): ReactElement {
  const shown = useRoute(({ route }) => (route.screen === "compare" ? editSideOf(route.a)?.run : undefined));
  const focus = changed.findIndex(({ run }) => run.id === shown);
  return (
    <div className="changed-runs column pane" style={{ height: Math.min(changed.length, ROWS_SHOWN) * ROW_HEIGHT }}>
      <VirtualList count={changed.length} rowHeight={ROW_HEIGHT} focus={focus}>
        {(from, to) =>
          changed.slice(from, to).map((each) => (
            <Link
              key={each.run.id}
              to={comparisonOf(each, base)}
              style={{ height: ROW_HEIGHT }}
              aria-current={each.run.id === shown}
              title={textOf(each.effect.text)}
            >
              <StatusIcon run={each.run} />
              <b className="clip">{runTitle(each.run)}</b>
              <span className="muted clip">{statusOf(each.run).text}</span>
              <span className="clip">{textOf(each.effect.text)}</span>
              <span className="first">Compare</span>
            </Link>
          ))
        }
      </VirtualList>
    </div>
  );
}
