import { useEffect, useMemo } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import type { CheckResult } from "../../shared/analysis/check.ts";
import type { Finding } from "../../shared/analysis/why.ts";
import { type Problem, problemOf } from "../../shared/error.ts";
import type { Place } from "../../shared/replay/inspector.ts";
import type { HistoryView } from "../../shared/replay/views/history-view.ts";
import type { Moment } from "../../shared/replay/views/moment.ts";
import type { MachineView, RunView } from "../../shared/replay/views/run-view.ts";
import { inspector, report } from "../worker/inspectors.ts";
import { latest } from "./latest.ts";
import { useProject, watchRun } from "./project.ts";
import { noteOpen, noteSummaries } from "./summaries.ts";

export interface SessionState {
  view: RunView | undefined;
  /** Why the run can't be read, or read any further. */
  problem: Problem | undefined;
  /** What every pane shows. It follows the playhead, a worker's answer behind. */
  moment: Moment | undefined;
  opened: Record<string, number>;
  history: HistoryView | undefined;
  why: Finding[] | undefined;
  check: CheckResult | undefined;
}

/** Each slice of a long run is this many times all that came before, so that drawing costs little beside loading. */
const GROWTH = 3;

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
  }));
  place: Place;
  private active = false;

  constructor(readonly run: string) {
    this.place = { run };
  }

  /** Gives the function that stops it. */
  start(): () => void {
    this.active = true;
    this.sync();
    if (report) return () => {};
    noteOpen(this.run, { loading: true });
    const stops = [
      watchRun(this.run, this.sync),
      useProject.subscribe((now, before) => now.generation !== before.generation && this.sync()),
    ];
    return () => {
      this.active = false;
      for (const stop of stops) stop();
      noteOpen(this.run, undefined);
    };
  }

  seek(seq: number | undefined, machine: string | undefined): void {
    this.place = { run: this.run, seq, machine };
    if (this.store.getState().view) this.show();
  }

  /** Shows that many children of a value; none closes it. */
  open(pathKey: string, children: number): void {
    this.store.setState(({ opened }) => ({ opened: { ...opened, [pathKey]: children } }));
    this.show();
  }

  private readonly moment = (): Promise<Moment> => inspector.moment(this.place, this.store.getState().opened);

  private readonly show = latest(() => this.attempt(async () => this.store.setState({ moment: await this.moment() })));

  readonly sync = latest(async () => {
    await this.attempt(async () => {
      // What is already on screen is replaced whole, so that the playhead keeps its place.
      let rows = this.store.getState().view?.loaded ? undefined : 1;
      while (this.active) {
        const view = await inspector.open(this.run, rows);
        const { view: shown, problem } = this.store.getState();
        if (shown?.loaded && shown.version === view.version && !problem) return;
        const { place } = this;
        this.store.setState({ view, moment: await this.moment(), problem: undefined });
        if (place !== this.place) this.show();
        if (view.loaded) return this.analyse();
        rows = view.seqs.length * GROWTH;
      }
    });
    if (this.active && !report) noteOpen(this.run, { loading: false });
  });

  private readonly analyse = latest(
    () =>
      this.attempt(async () => {
        const { run, store } = this;
        store.setState({ why: await inspector.why(run) });
        if (!report) noteSummaries([await inspector.summary(run)]);
        store.setState({ history: await inspector.history(run) });
        this.show();
        store.setState({ check: await inspector.check(run) });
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

export function useRunSession(run: string, seq: number | undefined, machine: string | undefined): RunSession {
  const session = useMemo(() => new RunSession(run), [run]);
  useEffect(() => session.seek(seq, machine), [session, seq, machine]);
  useEffect(() => session.start(), [session]);
  return session;
}

export function useSession<Part>(session: RunSession, select: (state: SessionState) => Part): Part {
  return useStore(session.store, select);
}

/** The machine that the panes show. */
export function useMachine(session: RunSession): MachineView | undefined {
  return useSession(session, ({ view, moment }) => view?.machines.find(({ id }) => id === moment?.machine));
}
