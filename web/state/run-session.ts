import { useEffect, useLayoutEffect, useMemo } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import type { CheckResult } from "../../shared/analysis/check/check-result.ts";
import type { Doubts } from "../../shared/analysis/uncertainty.ts";
import type { MomentAddress } from "../../shared/queries/query.ts";
import type { FrameView } from "../../shared/queries/views/frame-views.ts";
import type { HistoryView } from "../../shared/queries/views/history-view.ts";
import type { Moment } from "../../shared/queries/views/moment.ts";
import type { MachineView, RunView } from "../../shared/queries/views/run-view.ts";
import type { Finding } from "../../shared/replay/finding.ts";
import { editSideOf, runIdOf } from "../../shared/runs/edit-side.ts";
import { type Problem, problemOf } from "../../shared/values/error.ts";
import { countUpTo } from "../../shared/values/sorted.ts";
import { can } from "./abilities.ts";
import { frameBeside } from "./frame-steps.ts";
import { afterPaint, latest } from "./latest.ts";
import { MomentFinder } from "./moment-finder.ts";
import { NearMoments } from "./near-moments.ts";
import { useProject, watchRun } from "./project.ts";
import { useChosenMachine, useRoute } from "./route.ts";
import { noteOpen, noteSummaries } from "./summaries.ts";
import { queries } from "./worker/queries.ts";

export interface SessionState {
  view: RunView | undefined;
  /** Why the run can't be read, or read any further. */
  problem: Problem | undefined;
  /** What every pane shows. It lags behind the playhead while the worker answers. */
  moment: Moment | undefined;
  /** How many children each opened value shows, by its path. */
  opened: Record<string, number>;
  history: HistoryView | undefined;
  why: Finding[] | undefined;
  check: CheckResult | undefined;
  doubts: Doubts;
}

/** Each slice of a long run is this many times all that came before, so that drawing costs little beside loading. */
const GROWTH = 3;
const ROWS_CHECKED_AT_ONCE = 500;

function positionOf({ seqs }: RunView, seq = Number.POSITIVE_INFINITY): number {
  return countUpTo(seqs, seq);
}

/** Where the address names a frame, those that a step between frames leads to. */
function framesBesideNamed(frames: FrameView[]): FrameView[] {
  const { route } = useRoute.getState();
  if (route.screen !== "run" || route.frame === undefined) return [];
  const { at = -1, frame } = route;
  return ([-1, 1] as const).flatMap((direction) => frameBeside(frames, at, frame, direction) ?? []);
}

/** One run on a screen. Each run gets its own, so no answer can land under another run's name. */
export class RunSession {
  readonly store: StoreApi<SessionState> = createStore<SessionState>(() => ({
    view: undefined,
    problem: undefined,
    moment: undefined,
    opened: {},
    history: undefined,
    why: undefined,
    check: undefined,
    doubts: {},
  }));
  /** The moment that the user has asked for. */
  playhead: MomentAddress;
  private active = false;
  private near = new NearMoments();
  private readonly finder: MomentFinder;

  constructor(
    readonly run: string,
    followsRows: boolean,
  ) {
    this.playhead = { run };
    this.finder = new MomentFinder(followsRows);
  }

  /** Loads the run and follows its changes, until the returned function is called. */
  start(): () => void {
    this.active = true;
    this.sync();
    if (!can.browse) return () => {};
    noteOpen(this.run, { loading: true });
    const stops = [
      watchRun(runIdOf(this.run), this.sync),
      useProject.subscribe((now, before) => now.generation !== before.generation && this.sync()),
    ];
    return () => {
      this.active = false;
      for (const stop of stops) stop();
      noteOpen(this.run, undefined);
      queries.pause({ run: this.run }).catch(() => {});
    };
  }

  seek(seq: number | undefined, machine: string | undefined): void {
    const { view } = this.store.getState();
    const changesFollowing = view?.system && (seq === undefined) !== (this.playhead.seq === undefined);
    if (machine !== this.playhead.machine || changesFollowing) this.near = new NearMoments();
    this.playhead = { run: this.run, seq, machine };
    const ready = view && this.near.ready(positionOf(view, seq));
    if (ready) this.store.setState({ moment: ready });
    if (view) this.show();
  }

  /** Shows that many children of a value; none closes it. */
  open(pathKey: string, children: number): void {
    this.store.setState(({ opened }) => ({ opened: { ...opened, [pathKey]: children } }));
    this.showAfresh();
  }

  /** The machine that a moment is about. */
  machineOf({ view, moment }: SessionState): MachineView | undefined {
    return view && moment && this.finder.machineOf(moment, view);
  }

  private moment(playhead = this.playhead, view = this.store.getState().view as RunView): Promise<Moment> {
    return this.finder.find(playhead, view, this.store.getState().opened);
  }

  private showAfresh(): void {
    this.near = new NearMoments();
    this.show();
  }

  private readonly show = latest(() =>
    this.attempt(async () => {
      const { view, moment: before } = this.store.getState();
      const moment = await this.near.get(positionOf(view as RunView, this.playhead.seq), () => this.moment());
      // A step that was drawn meanwhile is newer than this answer.
      if (this.store.getState().moment === before) this.store.setState({ moment });
      this.fetchNeighbours();
    }),
  );

  /** So that a step is drawn in the frame of its key. It waits for the paint, with which the worker would compete. */
  private readonly fetchNeighbours = latest(() =>
    this.attempt(async () => {
      await afterPaint();
      const { playhead, near } = this;
      const { view, history } = this.store.getState();
      const { seqs } = view as RunView;
      const here = positionOf(view as RunView, playhead.seq);
      const atFrames = framesBesideNamed(history?.frames ?? []).map(({ seq }) => countUpTo(seqs, seq));
      const neighbours = [...atFrames, here + 1, here - 1].filter((each) => each >= 0 && each <= seqs.length);
      near.keepOnly([here, ...neighbours]);
      for (const position of neighbours) {
        if (playhead !== this.playhead || near !== this.near) return;
        await near.get(position, () => this.moment({ ...playhead, seq: seqs[position - 1] ?? -1 }));
      }
    }),
  );

  readonly sync = latest(async () => {
    await this.attempt(async () => {
      // What is already on screen is replaced whole, so that the playhead stays where it is.
      let rows = this.store.getState().view?.loaded ? undefined : 1;
      while (this.active) {
        const view = await queries.open({ run: this.run, rows });
        const { view: shown, problem } = this.store.getState();
        if (shown?.loaded && shown.version === view.version && !problem) return;
        this.store.setState({ view, moment: await this.moment(this.playhead, view), problem: undefined });
        this.showAfresh();
        if (view.loaded) return this.analyse();
        rows = view.seqs.length * GROWTH;
      }
    });
    if (this.active && can.browse) noteOpen(this.run, { loading: false });
  });

  private readonly analyse = latest(
    () =>
      this.attempt(async () => {
        const { run, store } = this;
        store.setState({ doubts: await queries.doubts({ run }) });
        store.setState({ why: await queries.findings({ run }) });
        if (can.browse && !editSideOf(run)) noteSummaries([await queries.summary({ run })]);
        store.setState({ history: await queries.history({ run }) });
        this.showAfresh();
        // A workflow that doesn't load has said so, and has nothing to compare. A recording's check says it.
        const { view } = store.getState();
        for (let isReady = !view?.system; !isReady; ) {
          if (!this.active) return;
          isReady = await queries.checkAhead({ run, rows: ROWS_CHECKED_AT_ONCE });
        }
        const isChecked = Boolean(view?.surroundings || view?.system);
        store.setState({ check: isChecked ? await queries.checkRun({ run }) : undefined });
      }),
    2,
  );

  private async attempt(work: () => Promise<void>): Promise<void> {
    try {
      if (this.active) await work();
    } catch (error) {
      // The page says once that the server is away, and loads again when it is back.
      if (problemOf(error).code === "OFFLINE") useProject.setState({ trouble: problemOf(error) });
      else this.store.setState({ problem: problemOf(error) });
    }
  }
}

export function useRunSession(
  run: string,
  seq: number | undefined,
  machine: string | undefined,
  { followsRows = false } = {},
): RunSession {
  const session = useMemo(() => new RunSession(run, followsRows), [run, followsRows]);
  useLayoutEffect(() => session.seek(seq, machine), [session, seq, machine]);
  useEffect(() => session.start(), [session]);
  return session;
}

export function useSession<Selected>(session: RunSession, select: (state: SessionState) => Selected): Selected {
  return useStore(session.store, select);
}

/** The machine that the panes show. */
export function useMachine(session: RunSession): MachineView | undefined {
  return useSession(session, (state) => session.machineOf(state));
}

/** The address of the actor that the panes show, which need not be a machine. */
export function useShownActor(session: RunSession): string | undefined {
  const named = useChosenMachine();
  return useSession(session, ({ moment }) => moment?.machine ?? named);
}
