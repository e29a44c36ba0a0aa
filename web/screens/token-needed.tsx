import type { ReactElement } from "react";
import { Notice } from "../controls/notice.tsx";

export function TokenNeededScreen(): ReactElement {
  return (
    <main className="column">
      <Notice kind="failed" title="Foldback needs its token">
        Open the whole address that <code>foldback</code> printed, with its <code>?token=</code>, in this browser. This
        page then loads by itself.
      </Notice>
    </main>
  );
}
