import * as z from "zod/mini";
import { compare } from "../../analysis/compare/compare.ts";
import { explain } from "../../analysis/explain/explain.ts";
import type { RehearsedNextRow } from "../../analysis/next-rows/next-rows.ts";
import { ASKED_CHANGE, type AskedChange, editOf } from "../../analysis/what-if/asked-change.ts";
import { checkedEdit } from "../../analysis/what-if/checked-edit.ts";
import { refuseWhatIf } from "../../analysis/what-if/edited-rows.ts";
import { replayWhatIf } from "../../analysis/what-if/replay-what-if.ts";
import { why } from "../../analysis/why/why.ts";
import type { MachineTimeline } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { isLoadFailure } from "../../replay/run-error.ts";
import { keyOfRow, rowName } from "../../runs/row.ts";
import { actorOfEdit, type Edit } from "../../runs/what-if.ts";
import { errorOf } from "../../values/error.ts";
import type { Mask } from "../../values/mask.ts";
import { textOf } from "../../values/sentence.ts";
import { chooseMachines } from "../choose-machine.ts";
import type { QueryContext } from "../context.ts";
import { valueText } from "../page/row-queries.ts";
import { uncertainAtEnd } from "../page/run-queries.ts";
import { nextRows } from "../page/what-if-queries.ts";
import { ONLY_MACHINE, query, RUN } from "../query.ts";
import { stateText } from "../views/row-lines.ts";
import { refuseSeqPastEnd, stateReport } from "./state.ts";

const MOST_DROPPED = 50;

/** In a recording, a question that names no actor is about the root. */
function machinesAsked(replay: Replay, machine: string | undefined): MachineTimeline[] {
  const chosen = chooseMachines(replay.timelines.values(), machine);
  return replay.system ? chosen.slice(0, 1) : chosen;
}

async function openParent(context: QueryContext, run: string, at: number | undefined): Promise<Replay> {
  const replay = await context.replay(run);
  if (replay.problem && isLoadFailure(replay.problem)) throw errorOf(replay.problem);
  refuseSeqPastEnd(replay, at);
  return replay;
}

/** A row's payload as the page offers it for editing, or at -1 the input. */
async function payloadAt(context: QueryContext, run: string, seq: number): Promise<unknown> {
  return JSON.parse(await valueText.answer(context, { run, seq, path: ["payload"] }));
}

/** What each of the machines offers, with a row that several offer listed once. */
async function choicesAt(
  context: QueryContext,
  replay: Replay,
  machine?: string,
  seq?: number,
): Promise<RehearsedNextRow[]> {
  const ids = machinesAsked(replay, machine).map(({ id }) => id);
  const all: RehearsedNextRow[] = [];
  for (const id of ids.length > 0 ? ids : [null]) {
    all.push(...(await nextRows.answer(context, { run: replay.scope.runId, machine: id, seq })));
  }
  all.sort((a, b) => Number(b.taken) - Number(a.taken));
  const texts = all.map(({ row }) => JSON.stringify(row));
  return all.filter((_, index) => texts.indexOf(texts[index]) === index);
}

/** The rows that a what-if could add after a seq, or after the last row. Each payload is a sample. With them, the input. */
export const whatIfChoices = query(
  { ...RUN, ...ONLY_MACHINE, at: ASKED_CHANGE.at },
  async (context, { run, machine, at }) => {
    const replay = await openParent(context, run, at);
    const choices = (await choicesAt(context, replay, machine, at)).map(
      ({ label, description, taken, row, replaces }, index) => {
        return { number: index + 1, label, description, taken, row, replaces };
      },
    );
    return { json: { run, at: at ?? replay.scope.log.top, choices, input: await payloadAt(context, run, -1) } };
  },
);

async function editAsked(context: QueryContext, replay: Replay, asked: AskedChange, machine?: string): Promise<Edit> {
  const run = replay.scope.runId;
  const findings = asked.inTime === undefined ? [] : await why(replay, context.access, false);
  const missed = findings.find(({ kind, seq }) => kind === "missed-event" && seq === asked.inTime);
  const setting = {
    replay,
    timelines: machinesAsked(replay, machine),
    choices: () => choicesAt(context, replay, machine, asked.at),
    payloadAt: (seq: number) => payloadAt(context, run, seq),
  };
  return checkedEdit(replay, await editOf(asked, setting, missed?.inTimeAfter));
}

/** The row at that seq, and what it did to each machine. */
function editedRow(replay: Replay, seq: number, timelines: MachineTimeline[], mask: Mask | undefined) {
  const position = replay.positionOf(seq);
  const row = replay.rows[position - 1];
  const fates = timelines.flatMap((timeline) => {
    const explanation = explain(replay, timeline, position, { mask });
    if (!explanation) return [];
    const message = explanation.verdicts.map(({ text }) => textOf(text)).join(" ");
    return [{ machine: timeline.id, fate: explanation.fate, state: stateText(timeline, position), message }];
  });
  return { seq, name: rowName(row), ...keyOfRow(row), fates };
}

/** With a recording's root, which is where a person looks for the outcome. */
async function uncertainOf({ reader }: QueryContext, replay: Replay, shown: string | undefined) {
  const [root] = replay.timelines.keys();
  const own = await uncertainAtEnd(reader, replay, shown);
  const ofRoot = replay.system && (await uncertainAtEnd(reader, replay, root));
  return ofRoot ? { ...own, ...ofRoot } : own;
}

const WHAT_IF = { ...RUN, ...ONLY_MACHINE, ...ASKED_CHANGE, keepLater: z._default(z.boolean(), true) };

/**
 * Makes a what-if in memory, and gives its outcome beside its parent's. Nothing is written. `maskOf` is shown the
 * what-if, and gives the mask for the parts of values that are quoted.
 */
export async function whatIfReport(
  context: QueryContext,
  { run, machine, keepLater, ...asked }: z.output<z.ZodMiniObject<typeof WHAT_IF>>,
  maskOf?: (replay: Replay) => Mask,
) {
  const { reader, access } = context;
  const parent = await openParent(context, run, asked.at);
  if (asked.input !== undefined && !keepLater && asked.at === undefined) {
    refuseWhatIf("say at which row a new input cuts the later ones, or -1 to keep none");
  }
  const edit = await editAsked(context, parent, asked, machine);
  const { made, replay } = await replayWhatIf(context, { parent: run, edit, keepLater });
  const mask = maskOf?.(replay);

  // A recording's other actors are as they were.
  const shown = parent.system ? actorOfEdit(edit, parent.record.run, parent.rows) : machine;
  const isShown = (id: string | null): boolean => shown === undefined || id === shown || id === null;
  const timelines = [...replay.timelines.values()].filter(({ id }) => isShown(id));
  const before = await stateReport(reader, parent, "end", shown);
  const after = await stateReport(reader, replay, "end", timelines.length > 0 ? shown : undefined);
  const comparison = compare(parent, replay, parent.system ? undefined : machine, mask);
  const findings = replay.system?.findings({ only: shown, mask }) ?? (await why(replay, access, true));
  const { run: _parentId, ...parentEnd } = before.json;
  const { run: _ownId, ...ownEnd } = after.json;
  return {
    json: {
      run,
      note: made.record.run.note as string,
      edit,
      keepLater,
      message: comparison.message,
      firstDifferentRow: comparison.firstDifferentRow,
      row: made.editedSeq === null ? null : editedRow(replay, made.editedSeq, timelines, mask),
      replaced: made.replaced,
      dropped: made.dropped.slice(0, MOST_DROPPED),
      droppedCount: made.dropped.length,
      parent: parentEnd,
      whatIf: ownEnd,
      machines: Object.fromEntries(Object.entries(comparison.machines).filter(([id]) => isShown(id))),
      findings: findings
        .filter((finding) => isShown(finding.machine))
        .map(({ kind, machine, message, seq, awaits }) => ({ kind, machine, message, seq, awaits })),
      uncertain: await uncertainOf(context, replay, shown),
    },
    /** Each machine's end for a person to read, in the parent and in the what-if. */
    text: { parent: before.text, whatIf: after.text },
  };
}

export const whatIf = query(WHAT_IF, (context, input) => whatIfReport(context, input));
