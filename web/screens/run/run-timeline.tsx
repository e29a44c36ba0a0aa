import { memo, type ReactElement, useMemo, useRef } from "react";
import type { HistoryView } from "../../../shared/queries/views/history-view.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { plural } from "../../../shared/values/preview.ts";
import { rowOrStart } from "../../../shared/values/sentence.ts";
import { actorBands, actorsWithLanes, gapNotes, lanePageOf, machinesIn } from "../../panes/actors/actor-bands.ts";
import { FrameStepper } from "../../panes/go-back/frame-stepper.tsx";
import { GoBackButtons } from "../../panes/go-back/go-back-buttons.tsx";
import { type Band, type BandNote, bandsOf, type Shade } from "../../panes/timeline/bands.ts";
import { Timeline } from "../../panes/timeline/timeline.tsx";
import { can } from "../../state/abilities.ts";
import { useCommands } from "../../state/commands.ts";
import { useProject } from "../../state/project.ts";
import { shift } from "../../state/route.ts";
import { askedPlace, toFrame, useChosenFrame, useFrameInAddress } from "../../state/run-frames.ts";
import { type RunSession, useMachine, useSession } from "../../state/run-session.ts";
import { useRunView, useShownTasks } from "../../state/run-tasks.ts";
import { jumpCommands, toWhere } from "./jumps.ts";
import { useLivePlayhead, useUnseenRows } from "./use-live-playhead.ts";

/** Where the branch left its parent. */
function forkSeqOf({ parent }: Run, frames: HistoryView["frames"]): number | null | undefined {
  return parent?.seq ?? frames.find(({ frameNo }) => frameNo === parent?.frameNo)?.seq;
}

/** Where the run was rewound or retried, where it lost rows, and where branches left it. Those at one row share a note. */
function notesOf({ frames, marks }: HistoryView, branches: Run[], gaps: BandNote[]): BandNote[] {
  const notes = new Map<number, BandNote>();
  function add(note: BandNote): void {
    const first = notes.get(note.seq);
    notes.set(note.seq, first ? { ...first, text: `${first.text}, ${note.text}` } : note);
  }
  for (const gap of gaps) add(gap);
  for (const { seq, kind, text } of marks) {
    add({ seq, text: `${kind === "rewind" ? "↶" : "↻"} ${text}`, tone: "warn" });
  }
  for (const branch of branches) {
    const seq = forkSeqOf(branch, frames);
    if (typeof seq === "number") add({ seq, text: `↳ ${runName(branch)}`, tone: "second" });
  }
  return [...notes.values()].sort((a, b) => a.seq - b.seq);
}

const JumpToWhere = memo(function JumpToWhere({ session }: { session: RunSession }): ReactElement {
  const input = useRef<HTMLInputElement>(null);
  useCommands(() => [{ title: "Jump to where an expression holds", keys: ["g"], run: () => input.current?.select() }]);
  return (
    <input
      ref={input}
      className="field mono"
      aria-label="Jump to where an expression first holds"
      placeholder="Jump to where… context.revision > 1"
      spellCheck={false}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Escape") currentTarget.blur();
        if (key === "Enter" && currentTarget.value.trim()) toWhere(session, currentTarget.value);
      }}
    />
  );
});

const seek = (seq: number): void => shift({ at: seq, frame: undefined });

export function RunTimeline({ session, view }: { session: RunSession; view: RunView }): ReactElement {
  const machine = useMachine(session);
  const seq = useSession(session, ({ moment }) => moment?.seq ?? -1);
  const active = useSession(session, ({ moment }) => moment?.state?.active.at(-1));
  const history = useSession(session, (state) => state.history);
  const check = useSession(session, (state) => state.check);
  const runs = useProject(({ listing }) => listing?.runs);
  const unseen = useUnseenRows(view, seq);
  const frame = useChosenFrame(session);
  useLivePlayhead(view);
  useFrameInAddress(session);
  useCommands(() => jumpCommands(session, view, machine));

  const tasks = useShownTasks(session, useRunView(session));
  const { system } = view;
  const actors = useMemo(() => (system ? machinesIn(system) : []), [system]);
  const lastPage = useRef(0);
  // The root has a lane on every page.
  if (machine?.id !== actors[0]?.address) lastPage.current = lanePageOf(actors, machine?.id);
  const page = lastPage.current;
  const withLanes = useMemo(() => (system ? actorsWithLanes(system, actors, page) : []), [system, actors, page]);
  const alone = system ? undefined : machine;
  const bands = useMemo((): Band[] => {
    const branches = runs?.filter(({ parent }) => parent?.runId === view.run.id) ?? [];
    const notes = history ? notesOf(history, branches, gapNotes(view)) : [];
    const all = [...actorBands(view, withLanes, actors.length), ...bandsOf(view, alone, tasks)];
    if (view.run.hasFrames) all.push({ kind: "frames", name: "frames", view, frames: history?.frames ?? [] });
    // The branches are known before the history is, so their band is there from the first.
    if (notes.length > 0 || branches.length > 0) all.push({ kind: "notes", name: "history", view, notes });
    return all;
  }, [view, withLanes, actors, alone, tasks, history, runs]);
  const shades = useMemo((): Shade[] => {
    const upTo = history?.inherited.upTo ?? -1;
    const inherited: Shade[] = upTo >= 0 ? [{ from: -1, to: upTo + 0.5, text: "inherited", tone: "muted" }] : [];
    if (check?.seq === undefined) return inherited;
    // A recording shows what happened at every row, and its later rows may agree again.
    if (system)
      return [...inherited, { from: check.seq, to: check.seq + 1, text: "today's code differs", tone: "bad" }];
    return [...inherited, { from: check.seq, to: Number.POSITIVE_INFINITY, text: "not what happened", tone: "bad" }];
  }, [history, check, system]);

  const status = (
    <>
      {!view.loaded && (
        <>
          <progress className="loading-bar" aria-label="Loading rows" value={view.seqs.length} max={view.run.rows} />
          <span className="muted clip">{`${view.seqs.length.toLocaleString("en-US")} of ${plural(view.run.rows, "row")}`}</span>
        </>
      )}
      {view.loaded && withLanes.length < actors.length && (
        <span className="muted clip">{`lanes for ${withLanes.length} of ${plural(actors.length, "machine")}, around the one shown`}</span>
      )}
      {unseen > 0 && (
        <button type="button" className="button primary" onClick={() => shift({ at: undefined, frame: undefined })}>
          {plural(unseen, "new row")}
        </button>
      )}
    </>
  );
  const tools = (
    <>
      {machine && can.replay && <JumpToWhere session={session} />}
      {view.run.hasFrames && <FrameStepper session={session} view={view} />}
      {can.replay && <GoBackButtons session={session} view={view} />}
    </>
  );
  return (
    <Timeline
      {...{ bands, shades, status, tools, frame }}
      target={() => askedPlace(view).seq}
      onFrame={toFrame}
      playheads={[seq]}
      valueText={[rowOrStart(seq), frame && `frame ${frame.frameNo}`, active].filter(Boolean).join(", ")}
      onSeek={seek}
      timed
    />
  );
}
