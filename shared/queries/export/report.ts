import type { CheckResult } from "../../analysis/check/check-result.ts";
import type { SearchedMachine } from "../../analysis/search/search-rows.ts";
import type { Doubts } from "../../analysis/uncertainty.ts";
import type { LocatedFinding } from "../../lint/finding.ts";
import type { Finding } from "../../replay/finding.ts";
import type { HistoryView } from "../views/history-view.ts";
import type { Moment } from "../views/moment.ts";
import type { RowLine } from "../views/row-line.ts";
import type { RunView } from "../views/run-view.ts";
import type { ReportedActor } from "./report-actors.ts";
import type { ReportedTasks } from "./report-tasks.ts";

/** The stored answers about one machine. Those of a run without a machine have the id null. */
export interface ReportedMachine {
  id: string | null;
  lintFindings: LocatedFinding[];
  searched: SearchedMachine | undefined;
  /** By row. */
  lines: RowLine[];
  /** By position. */
  moments: Moment[];
  /** By position: the whole payload, context and output, in a list that `fromJson` revives. */
  values: unknown[];
}

/** The answers that the run screen needs, stored so that it works without a server or the workflow. */
export interface Report {
  project: string;
  view: RunView;
  history: HistoryView;
  findings: Finding[];
  check: CheckResult;
  doubts: Doubts;
  /** A recording has one, without an id, which tells of each row's receiver. */
  machines: ReportedMachine[];
  actors: ReportedActor[];
  /** What the root's descendants were started with, as a list of addresses and inputs that `fromJson` revives. */
  inputs: unknown;
  tasks: ReportedTasks;
}
