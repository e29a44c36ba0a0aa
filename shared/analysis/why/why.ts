import type { Locator } from "../../machine/locate/locator.ts";
import { type Finding, type FindingDraft, type FindingKind, KINDS } from "../../replay/finding.ts";
import { sayNoMachine } from "../../replay/no-machine.ts";
import type { Replay } from "../../replay/replay.ts";
import type { RunAccess, RunFacts } from "../../replay/runtime.ts";
import { hasEnded } from "../../runs/run.ts";
import { say, textOf } from "../../values/sentence.ts";
import { isEdited, sayEditEffect } from "./edit.ts";
import { findingsOfMachine } from "./of-machine.ts";
import { withSuggestions } from "./suggest.ts";

/** Without it, `why` leaves out the commands and some wording, which a list of runs doesn't show. */
export interface WhyDetail {
  locator?: Locator;
}

interface PlacedDraft extends FindingDraft {
  machine: string | null;
}

/** The findings that point to a line of code. */
const LOCATED_KINDS: FindingKind[] = ["lint-failed", "fold-failed", "rule-broken"];

/** What the run waits for, or why it stopped: the cause first. */
export async function why(replay: Replay, access: RunAccess, inFull: boolean): Promise<Finding[]> {
  if (replay.system) return replay.system.findings();
  const facts = await factsOf(replay, access, inFull);
  const brief = draftsOf(replay, facts);
  if (!inFull) return brief.map(finished);
  const needsLocator = brief.some(({ kind }) => LOCATED_KINDS.includes(kind));
  const drafts = draftsOf(replay, facts, { locator: needsLocator ? await replay.file?.locator() : undefined });
  return (await withSuggestions(replay, drafts, facts, access)).map(finished);
}

function finished({ isAside: _, stalls: __, remedies: ___, ...draft }: PlacedDraft): Finding {
  return { ...draft, message: textOf(draft.text) };
}

async function factsOf(replay: Replay, access: RunAccess, inFull: boolean): Promise<RunFacts> {
  const { run } = replay.record;
  const facts: RunFacts = { edit: null, subflows: new Map() };
  for (const { subflow } of run.standing?.tasks ?? []) {
    const child = subflow && (await access.replay(subflow.runId));
    if (child) facts.subflows.set(subflow.runId, await why(child, access, inFull));
  }
  // An edit matters only to a run that may be resumed, and a failed one is resumed by a retry.
  const mayBeRetried = inFull && run.standing !== undefined && run.status !== "cancelled";
  const mayBeResumed = (!hasEnded(run) || mayBeRetried) && run.standing?.owner?.state !== "live";
  if (mayBeResumed && (await isEdited(replay, access))) facts.edit = inFull ? await sayEditEffect(replay, access) : [];
  return facts;
}

function draftsOf(replay: Replay, facts: RunFacts, detail?: WhyDetail): PlacedDraft[] {
  const timelines = [...replay.folded.values()];
  const about = (machine: string | null, drafts: FindingDraft[]): PlacedDraft[] =>
    drafts.map((draft) => ({ ...draft, machine }));
  const ofRun = about(timelines.length === 1 ? timelines[0].id : null, findingsOfRun(replay, facts));
  const ofMachines = timelines.flatMap((timeline) => about(timeline.id, findingsOfMachine(replay, timeline, detail)));

  const isStalled = ofRun.some(({ stalls }) => stalls);
  const drafts = withOneWaiting(ofRun, ofMachines).filter(({ kind }) => !isStalled || kind !== "waiting");
  const isCancelled = hasEnded(replay.record.run) && replay.record.run.status === "cancelled";
  function rank({ kind, isAside, isHandled }: PlacedDraft): number {
    if (isHandled) return KINDS.indexOf("ended") + 0.5;
    if (isCancelled && kind === "ended") return -1;
    return isAside ? KINDS.indexOf("waiting") + 0.5 : KINDS.indexOf(kind);
  }
  return drafts.sort((a, b) => rank(a) - rank(b));
}

/** Where the engine names what the run waits for, that leads, and the machine adds the events that it would take. */
function withOneWaiting(ofRun: PlacedDraft[], ofMachines: PlacedDraft[]): PlacedDraft[] {
  const [blocker, awaiting] = [ofRun, ofMachines].map((drafts) => drafts.find(({ kind }) => kind === "waiting"));
  const all = [...ofRun, ...ofMachines];
  if (!blocker || !awaiting) return all;
  const remedies = [...(blocker.remedies ?? []), ...(awaiting.remedies ?? [])];
  const merged = { ...blocker, awaits: awaiting.awaits, remedies };
  return all.filter((draft) => draft !== awaiting).map((draft) => (draft === blocker ? merged : draft));
}

function findingsOfRun(replay: Replay, facts: RunFacts): FindingDraft[] {
  const { program, record } = replay;
  const { run } = record;
  const drafts = program.findings?.(replay, facts) ?? [];
  const recordHasCause = drafts.some(({ kind }) => kind !== "ended");
  const explainsFailure = drafts.some(({ kind, isAside }) => (kind === "task-failed" || kind === "denied") && !isAside);
  const error = replay.error();
  const machineFailed = [...replay.folded.values()].some((timeline) => timeline.refusal || timeline.failure);
  if (error && !machineFailed) {
    // Code that won't load today says nothing of what happened to the run.
    const isAside = replay.problem !== undefined && recordHasCause;
    drafts.push({ kind: "workflow-failed", text: [error.message], code: error.code, seq: error.seq, isAside });
  }
  const noMachine = sayNoMachine(replay);
  if (noMachine) drafts.push({ kind: "no-machine", text: noMachine });
  if (hasEnded(run) && run.status === "failed" && !explainsFailure && (!error || replay.problem)) {
    const reason = run.error?.message ?? "its store doesn't say why.";
    drafts.push({ kind: "run-failed", text: say`The run failed: ${reason}`, code: run.error?.code });
  }
  return drafts;
}
