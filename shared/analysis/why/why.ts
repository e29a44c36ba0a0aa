import type { Locator } from "../../machine/locate/locator.ts";
import { byUrgency, type Finding, type FindingDraft } from "../../replay/finding.ts";
import type { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { type Approval, hasEnded } from "../../runs/run.ts";
import { code, rowLink, say, textOf } from "../../values/sentence.ts";
import { locateCallback, sayBreach } from "../explain/breach.ts";
import { explain } from "../explain/explain.ts";
import { findingsAtEnd } from "./at-end.ts";

/** Without it, `why` only finds out the kinds, which is all that a list of runs shows. */
export interface WhyDetail {
  approvals: Approval[];
  locator?: Locator;
}

/** What the run waits for, or why it stopped: the most pressing finding first. */
export function why(replay: Replay, detail?: WhyDetail): Finding[] {
  if (replay.system) return replay.system.findings();
  const timelines = [...replay.folded.values()];
  const about = (machine: string | null, drafts: FindingDraft[]): Finding[] =>
    drafts.map((draft) => ({ ...draft, machine, message: textOf(draft.text) }));
  const findings = [
    ...about(timelines.length === 1 ? timelines[0].id : null, findingsOfRun(replay)),
    ...timelines.flatMap((timeline) => about(timeline.id, findingsOfMachine(replay, timeline, detail))),
  ];
  return byUrgency(findings);
}

function findingsOfRun(replay: Replay): FindingDraft[] {
  const { program, record } = replay;
  const { run } = record;
  const drafts = program.findings?.(replay) ?? [];
  const error = replay.error();
  const machineFailed = [...replay.folded.values()].some((timeline) => timeline.refusal || timeline.failure);
  if (error && !machineFailed) {
    drafts.push({ kind: "workflow-failed", text: [error.message], code: error.code, seq: error.seq });
  } else if (replay.timelines.size === 0) {
    const fact = say`${code(run.workflow ?? "")} has no machine for this run, so there are only rows to show.`;
    drafts.push({ kind: "no-machine", text: say`${fact} ${program.machineHint} to get a chart.` });
  }
  if (hasEnded(run) && run.status === "failed" && !error) {
    const reason = run.error?.message ?? "its store doesn't say why.";
    drafts.push({ kind: "run-failed", text: say`The run failed: ${reason}`, code: run.error?.code });
  }
  return drafts;
}

function findingsOfMachine(replay: Replay, timeline: FoldedTimeline, detail?: WhyDetail): FindingDraft[] {
  const { refusal, failure } = timeline;
  const locator = detail?.locator;
  if (refusal) {
    const text = say`${replay.program.engineName} refuses to mount this machine: ${refusal.message} Instead: ${refusal.instead}`;
    const location = locator?.place(timeline.declaration.machine, refusal.place);
    return [{ kind: "lint-failed", text, code: refusal.code, location }];
  }
  const broken = brokenRules(replay, timeline, detail);
  if (!failure) return [...broken, ...findingsAtEnd(replay, timeline, detail?.approvals)];
  const { seq, error } = failure;
  const text = say`The fold stops at ${rowLink(seq)}. ${error.message}`;
  const location = locateCallback(timeline, error.callback, locator) ?? undefined;
  return [...broken, { kind: "fold-failed", text, seq, code: error.code, location }];
}

/** The first breach of each rule. */
function brokenRules(replay: Replay, timeline: FoldedTimeline, detail?: WhyDetail): FindingDraft[] {
  const breaches = timeline.result.fold ? timeline.result.breaches() : [];
  const firsts = breaches.filter((breach) => breaches.find((other) => other.code === breach.code) === breach);
  return firsts.map((breach) => {
    const position = replay.positionOf(breach.seq);
    const explained = detail && explain(replay, timeline, position, { locator: detail.locator })?.breach;
    const text = say`At ${rowLink(breach.seq)}: ${explained?.text ?? sayBreach(breach, replay.program.engineName)}`;
    return {
      kind: "rule-broken",
      text,
      seq: breach.seq,
      code: breach.code,
      location: explained?.location ?? undefined,
    };
  });
}
