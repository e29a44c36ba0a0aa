import type { Callback } from "../machine/callback.ts";
import type { MachineEvent } from "../machine/event.ts";
import type { Row } from "../runs/row.ts";
import { brokenRowFailure, type FoldContext, RowWindow } from "../runs/row-window.ts";
import { copyData } from "../values/copy.ts";
import { differences } from "../values/differences.ts";
import { formatPath } from "../values/entries.ts";
import { deepEqual } from "../values/equal.ts";
import { messageOf } from "../values/error.ts";
import type { ErrorCode } from "../values/error-code.ts";
import type { SchemaIssue } from "../values/schema.ts";
import { type Breach, FoldError } from "./fold-error.ts";
import { type EventSource, isTimeout, type Mapped } from "./sources.ts";
import { jobOf, type UserCodeMonitor } from "./user-code-monitor.ts";

/** Events in fold order, with the seq of each one's row. */
export interface Feed {
  events: MachineEvent[];
  seqs: number[];
  /** The first row that couldn't be mapped. The events stop before it. */
  failure: FoldError | null;
}

/** Hears what each source made of each row that it selected. */
export interface CollectListener {
  /** The rows past this seq are about to be mapped, perhaps not for the first time. */
  begin(after: number): void;
  mapped(seq: number, source: number, events: number): void;
  rejected(seq: number, source: number, issues: () => SchemaIssue[]): void;
  breached(breach: Breach): void;
}

/** Either reader's row, as ours or as Smithers hands it over. */
interface Selected {
  seq: number;
  payload: unknown;
  nodeId?: string;
  iteration?: number;
  signalName?: string;
  correlationId?: string | null;
  receivedAtMs?: number;
  at?: number | null;
  broken?: string;
}

function select(ctx: FoldContext, source: EventSource): readonly Selected[] {
  const own = ctx instanceof RowWindow;
  if (source.kind === "eventReceived") {
    const { signalName, filter } = source;
    return own ? ctx.selectSignals(signalName, filter) : ctx.signalRows(signalName as string, filter);
  }
  const { output, filter } = source;
  const rows: readonly Selected[] = own ? ctx.selectOutputs(output, filter) : ctx.outputRows(output as never, filter);
  return source.kind === "timedOut" ? rows.filter((row) => row.broken !== undefined || isTimeout(row.payload)) : rows;
}

function mapperOf(source: EventSource): Callback {
  return { role: "mapper", name: null, functions: [source.map], state: null };
}

function schemaMutates(source: EventSource, original: unknown): boolean {
  const payload = copyData(original);
  if (source.kind === "eventReceived") source.schema?.safeParse(payload);
  return !deepEqual(payload, original);
}

/** `payload` is the row's, as the source left it. */
function mutationOf(source: EventSource, row: Selected, payload: unknown): Breach {
  const [difference] = differences(row.payload, payload, 1);
  const what = formatPath(difference?.path ?? [], "payload");
  const role = schemaMutates(source, row.payload) ? "schema" : "mapper";
  return { code: "FOLD_MUTATES_INPUT", seq: row.seq, what, callback: { ...mapperOf(source), role } };
}

/** Maps the rows of `ctx` to events, in order of seq, then the source's index, then the mapper's own order. */
export function collect(
  ctx: FoldContext,
  machineId: string,
  sources: readonly EventSource[],
  monitor: UserCodeMonitor,
  listener?: CollectListener,
): Feed {
  const feed: Feed = { events: [], seqs: [], failure: null };
  const { events, seqs } = feed;
  const selected = sources.map((source) => select(ctx, source));
  const next = sources.map(() => 0);
  const nextSeq = selected.map((rows) => rows[0]?.seq ?? Number.POSITIVE_INFINITY);
  const job = jobOf(ctx.runId, machineId);
  const hang = monitor.hangsOf(job).find(({ callback }) => callback < 0);

  function fail(code: ErrorCode, what: string, sourceIndex: number, seq: number, cause?: unknown): void {
    const source = sources[sourceIndex];
    const setting = `Machine "${machineId}"`;
    const reason = `the ${source.kind}() mapper at events[${sourceIndex}] ${what}`;
    const details = { machineId, seq, sourceKind: source.kind, declarationIndex: sourceIndex };
    feed.failure = new FoldError({ code, setting, reason, details, callback: mapperOf(source), cause });
  }

  function mapRow(sourceIndex: number, row: Selected): void {
    const source = sources[sourceIndex];
    const { seq } = row;
    // Each source gets a payload of its own, so that nothing which it or the machine does can change the row.
    const payload = copyData(row.payload);
    let mapped: Mapped;
    if (source.kind === "eventReceived") {
      const parsed = source.schema?.safeParse(payload);
      if (parsed?.success === false) {
        listener?.rejected(seq, sourceIndex, () => parsed.error?.issues ?? []);
        return;
      }
      mapped = source.map(parsed ? parsed.data : payload, {
        signalName: row.signalName as string,
        seq,
        correlationId: row.correlationId ?? null,
        receivedAtMs: row.receivedAtMs ?? row.at ?? 0,
      });
    } else {
      mapped = source.map(payload, { nodeId: row.nodeId as string, iteration: row.iteration as number, seq });
    }
    if (listener && !deepEqual(payload, row.payload)) listener.breached(mutationOf(source, row, payload));
    const before = events.length;
    if (Array.isArray(mapped)) for (const event of mapped) accept(event, sourceIndex, seq);
    else if (mapped !== null && mapped !== undefined) accept(mapped as MachineEvent, sourceIndex, seq);
    listener?.mapped(seq, sourceIndex, events.length - before);
  }

  function accept(event: MachineEvent, sourceIndex: number, seq: number): void {
    if (typeof event !== "object" || typeof event?.type !== "string") {
      const what = `returned something that is not an event for row ${seq}. Return { type: string }, a list, or null.`;
      fail("XSTATE_EVENT_MAP_INVALID", what, sourceIndex, seq);
    }
    events.push(event);
    seqs.push(seq);
  }

  monitor.run(job, { folding: true }, () => {
    while (feed.failure === null) {
      // The source whose next row comes first.
      let sourceIndex = 0;
      for (let other = 1; other < nextSeq.length; other++)
        if (nextSeq[other] < nextSeq[sourceIndex]) sourceIndex = other;
      const row = selected[sourceIndex]?.[next[sourceIndex]++];
      if (row === undefined) return;
      nextSeq[sourceIndex] = selected[sourceIndex][next[sourceIndex]]?.seq ?? Number.POSITIVE_INFINITY;
      const { seq } = row;
      monitor.atRow(seq);
      monitor.inCallback(-1 - sourceIndex);
      if (row.broken !== undefined) {
        feed.failure = new FoldError({ ...brokenRowFailure(row as Row), details: { machineId, seq } });
      } else if (hang?.seq === seq && hang.callback === -1 - sourceIndex) {
        fail("FOLD_NEVER_ENDS", `did not return for row ${seq}, and was stopped.`, sourceIndex, seq);
      } else {
        try {
          mapRow(sourceIndex, row);
        } catch (cause) {
          const code = (cause as FoldError)?.code === "INERT_VALUE" ? "INERT_VALUE" : "XSTATE_EVENT_MAP_FAILED";
          fail(code, `threw on row ${seq}: ${messageOf(cause)}`, sourceIndex, seq, cause);
        }
      }
      const impurity = monitor.takeImpurity();
      if (impurity) {
        const { what } = impurity;
        listener?.breached({ code: "FOLD_NOT_DETERMINISTIC", seq, what, callback: mapperOf(sources[sourceIndex]) });
      }
    }
    while (seqs.at(-1) === feed.failure.seq) {
      seqs.pop();
      events.pop();
    }
  });
  return feed;
}
