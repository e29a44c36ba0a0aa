import type { ChartTransition } from "../chart/chart.ts";
import { FoldbackError } from "../error.ts";
import { snapshotOf } from "../fold/configuration.ts";
import { EVERY_SIGNAL, type Schema } from "../fold/sources.ts";
import type { Replay } from "../replay/replay.ts";
import type { Track } from "../replay/track.ts";
import { type NewRow, rowName } from "../rows/row.ts";
import { matchesCorrelation } from "../rows/row-window.ts";
import type { Edit } from "../rows/what-if.ts";
import type { Move } from "../solmyr/move.ts";
import { isPlain } from "../values/entries.ts";
import { sampleOf } from "../values/sample.ts";
import { openTransitions } from "./active-states.ts";
import { asStored, type Offer, offersAt, rowOfTask } from "./offers.ts";
import { describeIssue } from "./source-verdicts.ts";

/** A row that the user can add at some position, with a payload to start from. */
export interface Choice extends Move {
  /** Whether the machine would take it as it stands. */
  taken: boolean;
  approval: boolean;
}

function choiceOfOffer({ kind, row, events, taken }: Offer): Choice {
  const denies = isPlain(row.payload) && row.payload.approved === false;
  const verb = { signal: "Send", approval: denies ? "Deny" : "Approve", timeout: "Time out", output: "Finish" }[kind];
  return {
    label: `${verb} ${rowName(row)}`,
    description: events.map(({ type }) => type).join(", "),
    kind: kind === "timeout" ? "timer" : kind === "signal" ? "event" : "resolve",
    row,
    taken,
    approval: kind === "approval",
  };
}

/** With no schema to go by, the fields are those that the handlers' code reads from the event. */
function choiceOfEvent(track: Track, handlers: ChartTransition[]): Choice {
  const [{ event, kind, label, source, description }] = handlers;
  const actorId = event.replace(/^xstate\.(done|error)\.actor\./, "");
  const actor = track.states.get(source)?.invokes.find(({ id }) => id === actorId)?.src ?? actorId;
  const reached = handlers.flatMap(({ targets }) => targets.flatMap((id) => track.states.get(id)?.entry ?? []));
  const guards = handlers.map(({ guard }) =>
    String(track.declaration.machine.implementations.guards[guard?.label ?? ""] ?? guard?.label),
  );
  const code = [...handlers.flatMap(({ actions }) => actions), ...reached]
    .flatMap((action) => action.code)
    .concat(guards);
  const read = [...code.join("\n").matchAll(/\bevent\??\.(?!type\b)(\w+)/g)].map(([, field]) => [field, ""]);
  const eventless = track.chart.transitions.filter((transition) => transition.kind === "always");
  const unanswered = [...handlers, ...eventless].flatMap(({ guard }) => guard?.missing ?? []);
  const shape = {
    resolved: { kind: "resolve", label: `Finish ${actor}`, fields: { output: {}, actorId } },
    rejected: { kind: "reject", label: `Fail ${actor}`, fields: { error: { message: "failed" }, actorId } },
    after: { kind: "timer", label: `Fire ${label}`, fields: {} },
  }[kind as string] ?? { kind: "event", label: event, fields: Object.fromEntries(read) };
  const payload = {
    ...shape.fields,
    ...(unanswered.length > 0 && { $guards: Object.fromEntries(unanswered.map((name) => [name, true])) }),
  };
  const row: NewRow = { kind: "signal", signalName: event.replace("*", "any"), correlationId: null, payload };
  return { label: shape.label, description, kind: shape.kind as Move["kind"], row, taken: true, approval: false };
}

/** A Solmyr workflow knows for itself what can happen next. Undefined for any other machine. */
export function solmyrMoves(replay: Replay, track: Track, position: number): Move[] | undefined {
  const { machine, sources } = track.declaration;
  const cursor = sources === EVERY_SIGNAL ? undefined : track.cursorAt(position);
  const definition = replay.workflow?.definitions.find(({ fold }) => fold.machine === machine);
  return cursor && definition?.moves?.(snapshotOf(machine, cursor));
}

/** What could come after the row at that position: first what the machine would take. */
export function choicesAt(replay: Replay, track: Track, position: number): Choice[] {
  const cursor = track.cursorAt(position);
  if (!cursor) return [];
  const { sources } = track.declaration;
  const moves = solmyrMoves(replay, track, position);
  if (moves) return moves.map((move) => ({ ...move, taken: true, approval: false }));
  if (sources === EVERY_SIGNAL) {
    const open = openTransitions(track.chart, cursor.configuration);
    const events = [...new Set(open.map(({ event }) => event))];
    return events.map((type) =>
      choiceOfEvent(
        track,
        open.filter(({ event }) => event === type),
      ),
    );
  }
  const offers = offersAt(replay, track, position).offers.filter(
    ({ task, kind }) => task || kind === "signal" || !replay.workflow?.smithers,
  );
  // A mounted task can finish even where no source would make an event of its row.
  const unheard = (replay.renderAt(position)?.tasks ?? []).flatMap((task): Offer[] => {
    const { id: nodeId, table } = task;
    if (table === null || task.kind === "wait" || offers.some((offer) => offer.task?.id === nodeId)) return [];
    if (rowOfTask(replay, position, task)) return [];
    const payload = asStored(replay, table, sampleOf(replay.workflow?.smithers?.schemas.schemaOf(table)).value);
    const row: NewRow = { kind: "output", table, nodeId, iteration: 0, payload };
    return [{ kind: "output", source: "", row, task, events: [], taken: false }];
  });
  // Of a task's possible results, those that would do nothing are worth offering only where all are such.
  const useful = offers.filter(
    ({ task, taken }) => taken || !task || !offers.some((other) => other.task?.id === task.id && other.taken),
  );
  return [...useful, ...unheard].map(choiceOfOffer).sort((a, b) => Number(b.taken) - Number(a.taken));
}

function refuseInvalid(what: string, schema: Schema | null | undefined, value: unknown): unknown {
  const parsed = schema?.safeParse(value);
  if (parsed?.success !== false) return parsed ? parsed.data : value;
  const reasons = parsed.error?.issues?.slice(0, 5).map(describeIssue).join("; ");
  throw new FoldbackError("PAYLOAD_INVALID", `The schema of ${what} rejects this. ${reasons ?? ""}`);
}

/** Checks a table's row or the input. Smithers reads an absent field as null, so null stands for absent here. */
function checkedFields(replay: Replay, table: string, value: unknown): unknown {
  const schema = replay.workflow?.smithers?.schemas.schemaOf(table);
  if (!schema) return value;
  const absent = ([name, field]: [string, unknown]): boolean =>
    field === null && (schema.shape?.[name] as Schema | undefined)?.safeParse(null).success === false;
  const given = isPlain(value) ? Object.fromEntries(Object.entries(value).filter((entry) => !absent(entry))) : value;
  const parsed = refuseInvalid(table === "input" ? "the input" : table, schema, given);
  if (table !== "input") return asStored(replay, table, value);
  return Object.fromEntries(
    Object.keys(schema.shape ?? {}).map((name) => [name, (parsed as Record<string, unknown>)[name] ?? null]),
  );
}

function checkedPayload(replay: Replay, row: NewRow): unknown {
  if (row.kind === "output") return checkedFields(replay, row.table, row.payload);
  const readers = [...replay.tracks.values()]
    .flatMap(({ declaration }) => declaration.sources)
    .filter((source) => source.kind === "eventReceived")
    .filter(({ signalName, filter }) => signalName === row.signalName && matchesCorrelation(row.correlationId, filter));
  if (!readers.some(({ schema }) => schema?.safeParse(row.payload).success !== false)) {
    refuseInvalid(row.signalName, readers[0]?.schema, row.payload);
  }
  return row.payload;
}

/** The edit with its payload as Smithers would read it back. Throws where the workflow's schema rejects it. */
export function checkedEdit(replay: Replay, edit: Edit): Edit {
  if (edit.op === "input") return { ...edit, input: checkedFields(replay, "input", edit.input) };
  if (edit.op === "insert") return { ...edit, row: { ...edit.row, payload: checkedPayload(replay, edit.row) } };
  const row = replay.rows[replay.positionOf(edit.seq) - 1];
  return edit.op === "replace" && row
    ? { ...edit, payload: checkedPayload(replay, { ...row, payload: edit.payload }) }
    : edit;
}
