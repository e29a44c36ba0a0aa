import { type CheckResult, check } from "../analysis/check.ts";
import { type Comparison, compare } from "../analysis/compare.ts";
import { definitionOf, type MachineReport, reportMachine } from "../analysis/machine-report.ts";
import { type Choice, checkedEdit, choicesAt } from "../analysis/moves.ts";
import { firstWhere, type RowFilter, searchRows } from "../analysis/search.ts";
import { type Finding, why } from "../analysis/why.ts";
import type { Chart } from "../chart/chart.ts";
import { chartOf } from "../chart/chart-of.ts";
import { statePlace, transitionPlace } from "../chart/config-path.ts";
import { FoldbackError, messageOf } from "../error.ts";
import type { LocatedFinding, SourceLocation } from "../lint/finding.ts";
import type { Row } from "../rows/row.ts";
import type { Edit } from "../rows/what-if.ts";
import type { Locator } from "../source/locator.ts";
import { type Change, changesOf } from "../values/differences.ts";
import { ABSENT, type Path, valueAt } from "../values/entries.ts";
import { toJson } from "../values/json.ts";
import type { Opened } from "../values/tree.ts";
import { machinesOf } from "./discovery.ts";
import { sameRow } from "./open-run.ts";
import type { Reads } from "./reads.ts";
import type { Replay } from "./replay.ts";
import { Shelf } from "./shelf.ts";
import type { Track } from "./track.ts";
import { type HistoryView, historyView } from "./views/history-view.ts";
import { type Moment, momentAt, valuesAt } from "./views/moment.ts";
import type { RowLine } from "./views/row-line.ts";
import { rowLine } from "./views/row-lines.ts";
import { type RunView, runView } from "./views/run-view.ts";
import { type StateReport, stateReport } from "./views/state-report.ts";
import { type Summary, summarise } from "./views/summary.ts";
import { type JsonPage, rowsJson, statesJson } from "./views/trace.ts";
import { type ReportParts, refuseLongReport, writeReport } from "./views/write-report.ts";
import type { Surroundings } from "./workflow.ts";

/** Without a machine, the run's first. */
interface Subject {
  run: string;
  machine?: string | null;
}

/** Without a seq, the last row. */
export interface Place extends Subject {
  seq?: number | null;
}

export interface FileReport {
  file: string;
  machines: MachineReport[];
  surroundings: Surroundings;
}

const MOST_CHANGES = 500;

/** The one API that the page and the command line both call. Arguments and results are plain data. */
export class Inspector {
  private readonly shelf: Shelf;

  constructor(private readonly reads: Reads) {
    this.shelf = new Shelf(reads);
  }

  /** The run with at least `rows` rows loaded; without that, all. Ask again, for more, until it is `loaded`. */
  async open(run: string, rows?: number): Promise<RunView> {
    const wasHeld = this.shelf.holds(run);
    const open = await this.shelf.held(run);
    if (wasHeld && open.loaded) await open.refresh();
    else await open.load(rows);
    return runView(open);
  }

  /** For a run that is left half loaded, whose stream would otherwise hold one of the browser's few connections. */
  async pause(run: string): Promise<void> {
    if (this.shelf.holds(run)) await (await this.shelf.held(run)).pause();
  }

  /** Starts to import a file that will be needed soon. */
  async prepare(file: string): Promise<void> {
    await this.shelf.workflow(file).catch(() => {});
  }

  async forget(): Promise<void> {
    this.shelf.forget();
  }

  async history(run: string): Promise<HistoryView> {
    const open = await this.shelf.whole(run);
    const forked = ["fork", "replay"].includes(open.replay.record.run.origin);
    const origin = forked ? await this.reads.get("frame", { run, frameNo: 0 }) : null;
    return historyView(open.replay, await open.history(), origin);
  }

  async moment(place: Place, opened: Opened): Promise<Moment> {
    const open = await this.shelf.held(place.run);
    const { replay, track, position } = await this.at(place, false);
    const locator = await locatorOf(replay);
    return momentAt(replay, track, position, { opened, locator, history: open.knownHistory, blames: open.loaded });
  }

  async lines(subject: Subject, indexes: number[], payloads = false): Promise<RowLine[]> {
    const { replay, track } = await this.at(subject, false);
    return indexes
      .filter((index) => index < replay.rows.length)
      .map((index) => rowLine(replay, track, index, { payloads }));
  }

  /** The value at a path that starts with `payload`, `context` or `output`, as JSON to read or to paste. */
  async valueText(place: Place, path: Path): Promise<string> {
    const { replay, track, position } = await this.at(place);
    const value = valueAt(valuesAt(replay, track, position), path);
    return JSON.stringify(
      toJson(value === ABSENT ? null : value, replay.scope.actor && path[0] === "payload"),
      null,
      2,
    );
  }

  async search(subject: Subject, filter: RowFilter): Promise<Int32Array> {
    const { replay, track } = await this.at(subject);
    return searchRows(replay, track, filter);
  }

  /** The first seq at which the expression holds. */
  async seqWhere(subject: Subject, expression: string): Promise<number | null> {
    const { replay, track } = await this.at(subject);
    const position = track && firstWhere(replay, track, expression);
    return position === undefined ? null : replay.seqAt(position);
  }

  /** The nearest seq past the place, in that direction, whose row enters the state or takes the transition. */
  async seqTouching(place: Place, id: string, direction: 1 | -1): Promise<number | null> {
    const { replay, track, position } = await this.at(place);
    const found = track?.find(position + direction, direction, (at) => track.touches(at, id));
    return found === undefined ? null : replay.seqAt(found);
  }

  async why(run: string): Promise<Finding[]> {
    const open = await this.shelf.whole(run);
    const { replay } = open;
    const kinds = why(replay).map(({ kind }) => kind);
    const located = kinds.some((kind) => ["lint-failed", "fold-failed", "rule-broken"].includes(kind));
    const asks = replay.renderAt(replay.rows.length)?.tasks.some(({ kind }) => kind === "approval");
    return why(replay, {
      approvals: asks ? (await open.history()).approvals : [],
      locator: located ? await locatorOf(replay) : undefined,
    });
  }

  async check(run: string): Promise<CheckResult> {
    const open = await this.shelf.whole(run);
    return this.checkReplay(open.replay, (await open.history()).frames);
  }

  async checkAll(runs: string[]): Promise<CheckResult[]> {
    const results: CheckResult[] = [];
    for await (const { id, replay, error } of this.shelf.each(runs)) {
      if (!replay) results.push({ run: id, verdict: "unchecked", frames: 0, message: messageOf(error) });
      else results.push(await this.checkReplay(replay, (await this.reads.get("history", { run: id })).frames));
    }
    return results;
  }

  async summaries(runs: string[]): Promise<Summary[]> {
    const summaries: Summary[] = [];
    for await (const { id, replay } of this.shelf.each(runs)) {
      summaries.push(replay ? summarise(replay) : { run: id, stamp: "", machines: [], attention: "workflow-failed" });
    }
    return summaries;
  }

  /** The summary of a run that is open anyway. */
  async summary(run: string): Promise<Summary> {
    return summarise((await this.shelf.whole(run)).replay);
  }

  async state(place: Place, frameNo?: number): Promise<StateReport> {
    const { replay, position } = await this.at(place);
    const top = replay.seqAt(replay.rows.length);
    if ((place.seq ?? top) > top) {
      const last = top < 0 ? "It has none." : `Its last is ${top}.`;
      throw new FoldbackError("ROW_NOT_FOUND", `Run ${place.run} has no row ${place.seq}. ${last}`);
    }
    const snapshot = frameNo === undefined ? undefined : await this.reads.get("frame", { run: place.run, frameNo });
    if (snapshot === null) {
      const { frames } = await this.reads.get("history", { run: place.run });
      const range =
        frames.length > 0 ? `Its frames are ${frames[0].frameNo} to ${frames.at(-1)?.frameNo}.` : "It has none.";
      throw new FoldbackError("FRAME_NOT_FOUND", `Run ${place.run} has no frame ${frameNo}. ${range}`);
    }
    if (!snapshot) return stateReport(replay, position, place.machine);
    const rows = snapshot.rows.map((row) => replay.decoder.row(row));
    // After a retry, a frame holds other rows than the run does today.
    const asToday = rows.every((row, index) => row.seq === replay.rows[index]?.seq && sameRow(row, replay.rows[index]));
    return stateReport(asToday ? replay : replay.with(rows).settle(), rows.length, place.machine);
  }

  async traceRows(run: string, from: number): Promise<JsonPage> {
    return rowsJson((await this.shelf.whole(run)).replay, from);
  }

  async traceStates(subject: Subject, from: number): Promise<JsonPage> {
    const { replay, track } = await this.at(subject);
    return statesJson(replay, track as Track, from);
  }

  /** The decoded input and rows, for an export. */
  async content(run: string): Promise<{ input: unknown; rows: Row[]; unsequenced?: Row[] }> {
    const { replay } = await this.shelf.whole(run);
    return { input: replay.scope.input, rows: replay.rows, unsequenced: replay.scope.unsequenced };
  }

  async report(run: string, parts: Pick<ReportParts, "project" | "paths" | "keepSecrets">): Promise<string> {
    refuseLongReport((await this.shelf.held(run)).replay.record.run.rows);
    const open = await this.shelf.whole(run);
    const [history, findings, checked] = [await this.history(run), await this.why(run), await this.check(run)];
    const [locator, attempts] = [await locatorOf(open.replay), await open.history()];
    return writeReport(open.replay, { ...parts, locator, attempts, history, why: findings, check: checked });
  }

  async compare(a: string, b: string): Promise<Comparison> {
    const [left, right] = await Promise.all([this.shelf.whole(a), this.shelf.whole(b)]);
    return compare(left.replay, right.replay);
  }

  async compareAt(a: Place, b: Place): Promise<Record<"context" | "payload", Change[]>> {
    const sides = [await this.at(a), await this.at(b)];
    const [left, right] = sides.map(({ replay, track, position }) => valuesAt(replay, track, position));
    const hasRows = sides.every(({ position }) => position > 0);
    return {
      context: changesOf(left.context ?? {}, right.context ?? {}, MOST_CHANGES),
      payload: hasRows ? changesOf(left.payload, right.payload, MOST_CHANGES) : [],
    };
  }

  async choices(place: Place): Promise<Choice[]> {
    const { replay, track, position } = await this.at(place);
    return track ? choicesAt(replay, track, position) : [];
  }

  async checkEdit(run: string, edit: Edit): Promise<Edit> {
    return checkedEdit((await this.shelf.whole(run)).replay, edit);
  }

  async charts(file: string): Promise<{ id: string; chart: Chart }[]> {
    return machinesOf(await this.shelf.workflow(file)).map(({ fold }) => ({
      id: fold.id,
      chart: chartOf(fold.machine),
    }));
  }

  /** Every machine of a file, linted with the help of the given runs. */
  async file(file: string, runs: string[]): Promise<FileReport> {
    const [workflow, replays] = [await this.shelf.workflow(file), [] as Replay[]];
    for await (const { replay } of this.shelf.each(runs)) if (replay && !replay.scope.actor) replays.push(replay);
    const machines = [...machinesOf(workflow)];
    for (const track of replays.flatMap(({ tracks }) => [...tracks.values()])) {
      const known = machines.findIndex(({ fold }) => fold.id === track.id);
      const unmounted = machines.findIndex(
        ({ fold }) => !fold.events && fold.machine.config === track.declaration.machine.config,
      );
      if (known < 0) machines[unmounted < 0 ? machines.length : unmounted] = definitionOf(track);
    }
    const locator = await workflow.locator();
    const reports = machines.map((definition) => reportMachine(workflow, definition, replays, locator));
    return { file, machines: reports, surroundings: workflow.surroundings() };
  }

  /** The lint's findings for one machine of a run. A live actor's machine need not be durable, so it has none. */
  async findings(subject: Subject): Promise<LocatedFinding[]> {
    const { replay, track } = await this.at(subject);
    const locator = await locatorOf(replay);
    if (!track || !replay.workflow || !locator || replay.scope.actor) return [];
    return reportMachine(replay.workflow, definitionOf(track), [replay], locator).findings;
  }

  /** Where a state or a transition is defined. */
  async locate(subject: Subject | { file: string; machine: string }, id: string): Promise<SourceLocation | null> {
    const found = "run" in subject ? await this.at(subject, false) : undefined;
    const workflow = "file" in subject ? await this.shelf.workflow(subject.file) : found?.replay.workflow;
    const listed =
      workflow && !found ? machinesOf(workflow).find(({ fold }) => fold.id === subject.machine) : undefined;
    const machine = found?.track?.declaration.machine ?? listed?.fold.machine;
    if (!workflow || !machine) return null;
    const chart = chartOf(machine);
    const state = chart.states.find((each) => each.id === id);
    const transition = chart.transitions.find((each) => each.id === id);
    const place = state ? statePlace(state) : transition && transitionPlace(chart, transition);
    return place ? (await workflow.locator()).place(machine, place) : null;
  }

  private checkReplay(replay: Replay, frames: Parameters<typeof check>[1]["frames"]): Promise<CheckResult> {
    const { runId: run } = replay.scope;
    const snapshot = (frameNo: number) => this.reads.get("frame", { run, frameNo });
    return check(replay, { frames, snapshot, drift: () => this.reads.get("drift", { run }) });
  }

  private async at(place: Place, whole = true): Promise<{ replay: Replay; track?: Track; position: number }> {
    const open = await (whole ? this.shelf.whole(place.run) : this.shelf.held(place.run));
    // A worker that has just taken over holds nothing yet.
    if (!open.loaded && open.replay.rows.length === 0) await open.load();
    const { replay } = open;
    const [first] = replay.tracks.values();
    return {
      replay: replay.settle(),
      track: replay.tracks.get(place.machine ?? "") ?? first,
      position: replay.positionOf(place.seq),
    };
  }
}

async function locatorOf({ workflow }: Replay): Promise<Locator | undefined> {
  return workflow?.locator();
}
