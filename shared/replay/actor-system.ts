import type { Chart } from "../machine/chart.ts";
import type { ActorStatus, LogicKind } from "../machine/recording.ts";
import type { Configuration } from "../machine/xstate/configuration.ts";
import type { RunRecord } from "../runs/run.ts";
import type { SavedState } from "../runs/saved-states.ts";
import type { Mask } from "../values/mask.ts";
import type { Sentence } from "../values/sentence.ts";
import type { Fate } from "./fate.ts";
import type { Finding } from "./finding.ts";
import type { Counts } from "./visits.ts";

/** One actor of a recording, of any kind of logic. */
export interface ActorView {
  address: string;
  /** Its last generation's part of the address. */
  name: string;
  /** As XState has it, which several actors may have in turn. */
  id: string;
  /** An index into the system's `actors`; -1 for the root. */
  parent: number;
  logic: LogicKind;
  /** The name of its logic in `setup()`. */
  src: string | null;
  /** An index into the system's `charts`. */
  chart: number;
  /** The position of its start, and each later one at which its configuration changed. */
  positions: number[];
  /** For each of those, an index into its chart's `configurations`. */
  configurationNumbers: number[];
  /** It can differ from the status at the last row, as a stop is no row. */
  lastStatus: ActorStatus;
}

/** What actors of one machine share. Those that are no machines have no chart, and only a status. */
export interface SharedChart {
  chart: Chart | null;
  configurations: Pick<Configuration, "value" | "status" | "active">[];
}

/** All the actors of a recording, in a form whose size follows what they did. */
export interface SystemView {
  /** In the order of their starts. */
  actors: ActorView[];
  charts: SharedChart[];
  /** By row, an index into `actors`. A sender of -1 is the world outside. */
  receivers: Int32Array;
  senders: Int32Array;
  /** By row, what it did to its receiver, as an index into `FATES`. */
  fates: Uint8Array;
  /** Where rows were lost: the position after them, and how many they were. */
  gaps: { position: number; rows: number }[];
}

/** How today's code compares with the record at one row. */
export interface RowCheck {
  /** `excused`: it differs, and depends on something that a replay can't have. `replayed`: a what-if has no record. */
  verdict: "agrees" | "excused" | "differs" | "unchecked" | "replayed";
  /** Empty where it agrees. */
  text: Sentence;
  /** For an excused row, a few words to follow a count, such as "read the clock". */
  excuse?: string;
}

export interface RowCause {
  seq: number;
  /** Null for the run's start. */
  event: string | null;
  sender: string | null;
}

/** What a recording knows of one row, besides its effect on a machine. */
export interface RecordedRow {
  actor: string;
  logic: LogicKind;
  /** Null for the world outside. */
  sender: string | null;
  fate: Fate;
  /** The row in which it was sent, then that row's cause, and so on. */
  causes: RowCause[];
  actions: string[];
  /** The actors that started or ended with it. */
  lives: { actor: string; change: "started" | Exclude<ActorStatus, "active"> }[];
}

/** How today's code compares with a whole recording. */
export interface SystemCheck {
  verdict: "matches" | "differs" | "unchecked";
  message: string;
  /** The first row that differs. */
  seq?: number;
  /** How many recorded states were compared, the starts included. */
  states?: number;
  /** Machines took rows, and no part of any could be compared. */
  onlyStarts?: boolean;
  /** What could not be compared, a sentence each. */
  unseen?: string[];
}

/** What all the actors of one machine entered and took. */
export interface MachineCoverage {
  id: string;
  file: string | null;
  counts: Counts;
  /** The address of one of them: the first that is still running, if any is. */
  actor: string;
  /** The states that those still running are in. */
  active: string[];
}

/** How an actor was started. */
export interface ActorStart {
  /** As XState has it. */
  id: string;
  /** Its parent's address; null for the root. */
  parent: string | null;
  input: unknown;
}

export interface ActorDoubt {
  actor: string;
  from: number;
  reason: string;
}

/** What the code makes of an actor's start, or of one of its rows, from the recorded state before that. */
export interface RetakenStep {
  /** -1 for the start. */
  seq: number;
  /** Equal under two versions of the code exactly where both end the step alike. */
  outcome: unknown;
  /** It differs from the record, and nothing that a replay lacks would explain that. */
  leavesRecord: boolean;
}

/** `shown`: a recording's states as the inspector shows them. `today`: today's, wherever the code parts from those. */
export type StatesWanted = "shown" | "today";

/** The states of one machine that no record holds. */
export interface Departure {
  id: string;
  /** How many recorded states today's code gave before these. */
  agreeing: number;
  /** Hands them to `add` in order. The seq -1 is the machine's start. */
  states(add: (seq: number, state: Partial<SavedState>) => void): void;
  /** Set where it has no code to replay. */
  missing?: { machine: string; reason: string };
}

/** The actors of a run that has recorded states. Its machines are the replay's timelines. */
export interface ActorSystem {
  /** Takes in the rows that are new. */
  catchUp(): void;
  view(): SystemView;
  /** By row, what it did to its receiver. It is a view of the system's own memory. */
  rowFates(): Uint8Array;
  rowAt(position: number): RecordedRow;
  checkRow(position: number, mask?: Mask): RowCheck;
  check(mask?: Mask): SystemCheck;
  /** Does that many rows of the check's work ahead of it. True once there is none left. */
  checkAhead(rows: number): boolean;
  /** Why each actor is where it is, or only the one with that address. */
  findings(options?: { only?: string; mask?: Mask }): Finding[];
  coverage(): MachineCoverage[];
  /** One for each machine actor. */
  departures(wanted: StatesWanted): Departure[];
  startOf(address: string): ActorStart | undefined;
  /** What each actor was started with. */
  inputs(): unknown[];
  /** The addresses of the actors that take their states from the code, as in a what-if. The others are as recorded. */
  replayed(): string[];
  /** The actors whose states in a what-if rest on a guess, each from a position on. A record is never in doubt. */
  doubts(): ActorDoubt[];
  /** Each recorded step of a machine actor, in order. Undefined where the code lacks its machine. */
  retake(address: string): Iterable<RetakenStep> | undefined;
  /** The run's record, with each of these actors' states left to the code from that seq on, as a what-if's are. */
  recordReplaying(from: Map<string, number>): RunRecord;
  /** Why a what-if can't replay the actor, if it can't. */
  refusalToReplay(address: string): string | undefined;
}
