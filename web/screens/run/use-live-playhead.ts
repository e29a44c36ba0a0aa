import { useEffect, useRef, useState } from "react";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";
import { shift, useRoute } from "../../state/route.ts";
import { askedPlace } from "../../state/run-frames.ts";

/** At the last row the playhead follows new ones, unless a frame holds it. Where its row is gone, it goes to the one before. */
export function useLivePlayhead(view: RunView): void {
  const lastTop = useRef<number>(undefined);
  useEffect(() => {
    const top = view.seqs.at(-1) ?? -1;
    const before = lastTop.current;
    lastTop.current = view.loaded ? top : undefined;
    const { route } = useRoute.getState();
    if (!view.loaded || route.screen !== "run" || route.at === undefined) return;
    const { seq, frame } = askedPlace(view);
    const follows = route.at === before && frame === undefined;
    const at = follows ? top : seq;
    if (at !== route.at) shift({ at });
  }, [view]);
}

/** Counts the rows that have come while the playhead was elsewhere than at the last. */
export function useUnseenRows({ seqs, loaded, revision }: RunView, seq: number): number {
  const top = seqs.at(-1) ?? -1;
  const [seen, setSeen] = useState<{ top: number; revisions: number | undefined }>();
  if (!loaded) return 0;
  let seenTop = seen === undefined || seq === top ? top : Math.min(seen.top, top);
  // What follows a rewind is new, even where it has the seqs of rows that were seen.
  if (seen && revision?.kind === "rewound" && revision.count !== seen.revisions)
    seenTop = Math.min(seenTop, revision.seq - 1);
  if (seenTop !== seen?.top || revision?.count !== seen.revisions)
    setSeen({ top: seenTop, revisions: revision?.count });
  return seqs.length - countUpTo(seqs, seenTop);
}
