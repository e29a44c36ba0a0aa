// A what-if as it is asked for in words, by a person or an agent, and the edit that this stands for.
import * as z from "zod/mini";
import { type GuardAnswers, splitAnswers, withAnswers } from "../../machine/guard-answers.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { type NewRow, rowName } from "../../runs/row.ts";
import type { Edit } from "../../runs/what-if.ts";
import { listOf, textOf } from "../../values/sentence.ts";
import { explain } from "../explain/explain.ts";
import type { RehearsedNextRow } from "../next-rows/next-rows.ts";
import { refuseWhatIf } from "./edited-rows.ts";

/** Exactly one of these is given. */
const CHANGES = {
  /** The name of a signal to add, or in a recording the type of an event. */
  signal: z.optional(z.string()),
  /** A task to finish, or an invoked actor. */
  finish: z.optional(z.string()),
  /** One of the choices at that row, by its number or its label. */
  add: z.optional(z.union([z.number(), z.string()])),
  /** The seq of a row that is to have another payload. */
  edit: z.optional(z.number()),
  drop: z.optional(z.number()),
  move: z.optional(z.number()),
  /** The seq of a row that came too early or too late. */
  inTime: z.optional(z.number()),
  input: z.optional(z.unknown()),
};

export const ASKED_CHANGE = {
  ...CHANGES,
  /** The seq after which a row is added or moved, or up to which a new input keeps the rows. Without it, the last. */
  at: z.optional(z.number()),
  /** Without it, an added row has its choice's sample. */
  payload: z.optional(z.unknown()),
  correlationId: z.optional(z.string()),
  /** Answers for guards that have no code. */
  guards: z.optional(z.record(z.string(), z.boolean())),
};

export type AskedChange = z.output<z.ZodMiniObject<typeof ASKED_CHANGE>>;

type ChangeName = keyof typeof CHANGES;

const CHANGE_NAMES = Object.keys(CHANGES) as ChangeName[];

/** Each detail, what it is called, and the changes that have a use for it. */
const DETAILS: [keyof AskedChange, string, ChangeName[]][] = [
  ["at", "a row to start at", ["signal", "finish", "add", "move", "input"]],
  ["payload", "a payload", ["signal", "finish", "add", "edit"]],
  ["correlationId", "a correlation id", ["signal"]],
  ["guards", "answers for guards", ["signal", "finish", "add", "edit", "input"]],
];

const MOST_NAMED = 20;

/** What a change is looked up in. */
export interface ChangeSetting {
  replay: Replay;
  /** The machines that the question is about. In a recording, the first takes an added event. */
  timelines: MachineTimeline[];
  /** The rows that could be added after `at`. */
  choices(): Promise<RehearsedNextRow[]>;
  /** A row's payload as it is edited, or at -1 the input. */
  payloadAt(seq: number): Promise<unknown>;
}

export function changesIn(asked: AskedChange): ChangeName[] {
  return CHANGE_NAMES.filter((name) => asked[name] !== undefined);
}

function refuseUnclear(asked: AskedChange): void {
  const changes = changesIn(asked);
  if (changes.length === 0) refuseWhatIf(`give one of ${named(CHANGE_NAMES, "or")}`);
  if (changes.length > 1)
    refuseWhatIf(`it makes one change, and was given ${named(changes)}. Save one, and branch from it`);
  for (const [detail, what, takers] of DETAILS) {
    if (asked[detail] !== undefined && !takers.includes(changes[0]))
      refuseWhatIf(`${changes[0]} has no use for ${what}`);
  }
}

function named(names: string[], word = "and"): string {
  return textOf(listOf(names, word, MOST_NAMED));
}

/** The payload, or without one the usual, with the usual answers for guards and the given ones over them. */
function answered(usual: unknown, payload: unknown, guards: GuardAnswers = {}): unknown {
  const own = splitAnswers(payload === undefined ? usual : payload);
  const answers = { ...splitAnswers(usual).answers, ...own.answers };
  const unknown = Object.keys(guards).find((name) => !Object.hasOwn(answers, name));
  if (unknown === undefined) return withAnswers(own.value, { ...answers, ...guards });
  const open = Object.keys(answers);
  return refuseWhatIf(
    `no guard "${unknown}" needs an answer here. ${open.length > 0 ? `Answer for ${named(open, "or")}` : "None does"}`,
  );
}

function refuseChoice(problem: string, choices: RehearsedNextRow[]): never {
  const labels = choices.map(({ label }, index) => `${index + 1} (${label})`);
  return refuseWhatIf(
    `${problem}. ${labels.length > 0 ? `The choices there are ${named(labels)}` : "There are no choices there"}`,
  );
}

function rowToAdd(asked: AskedChange, choices: RehearsedNextRow[], actor: string | undefined, place: string): NewRow {
  const { signal, finish, add } = asked;
  if (signal !== undefined) {
    const alike = choices
      .map(({ row }) => row)
      .filter((row) => row.kind === "signal")
      .filter((row) => row.signalName === signal);
    const usual = alike.find((row) => row.correlationId === asked.correlationId) ?? alike.at(0);
    const correlationId = asked.correlationId ?? usual?.correlationId ?? null;
    return {
      kind: "signal",
      signalName: signal,
      correlationId,
      ...(actor && { actor }),
      payload: usual?.payload ?? {},
    };
  }
  if (finish !== undefined) {
    const labels = [`Finish ${finish}`, `${finish} done`];
    const isResult = ({ kind, row, label }: RehearsedNextRow): boolean =>
      kind === "resolve" &&
      (labels.includes(label) || (row.kind === "output" && [row.nodeId, rowName(row)].includes(finish)));
    return (choices.find(isResult) ?? refuseChoice(`no task "${finish}" can finish ${place}`, choices)).row;
  }
  const fitting = choices.filter(({ label }, index) => label === add || String(index + 1) === String(add));
  if (fitting.length === 1) return fitting[0].row;
  return refuseChoice(`"${add}" is ${fitting.length > 1 ? "more than one" : "no"} choice ${place}`, choices);
}

/** Undefined where the row was neither too early nor too late. */
function seqInTime({ replay, timelines }: ChangeSetting, seq: number): number | undefined {
  const verdicts = timelines.flatMap((timeline) => explain(replay, timeline, replay.positionOf(seq))?.verdicts ?? []);
  return verdicts.flatMap(({ inTimeAfter }) => inTimeAfter ?? []).at(0);
}

/** `missedAfter` is where the run's findings would put the row, if they name it as missed. */
export async function editOf(asked: AskedChange, setting: ChangeSetting, missedAfter?: number): Promise<Edit> {
  refuseUnclear(asked);
  const { replay, timelines, payloadAt } = setting;
  const { at: after = replay.scope.log.top, payload, guards } = asked;
  const seq = asked.edit ?? asked.drop ?? asked.move ?? asked.inTime;
  if (seq !== undefined && replay.rows[replay.positionOf(seq) - 1]?.seq !== seq)
    refuseWhatIf(`the run has no row ${seq}`);
  if (asked.drop !== undefined) return { op: "drop", seq: asked.drop };
  if (asked.move !== undefined) return { op: "move", seq: asked.move, after };
  if (asked.inTime !== undefined) {
    const inTime = missedAfter ?? seqInTime(setting, asked.inTime);
    return {
      op: "move",
      seq: asked.inTime,
      after: inTime ?? refuseWhatIf(`there is no other time at which row ${seq} is known to be taken`),
    };
  }
  if (asked.edit !== undefined) {
    if (payload === undefined && guards === undefined) refuseWhatIf(`give row ${seq} its new payload`);
    return { op: "replace", seq: asked.edit, payload: answered(await payloadAt(asked.edit), payload, guards) };
  }
  if (asked.input !== undefined)
    return { op: "input", input: answered(await payloadAt(-1), asked.input, guards), after };
  const place = after < 0 ? "at the start" : `after row ${after}`;
  const row = rowToAdd(asked, await setting.choices(), replay.system && timelines[0]?.id, place);
  return { op: "insert", after, row: { ...row, payload: answered(row.payload, payload, guards) } };
}
