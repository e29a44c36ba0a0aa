import type { FindingDraft } from "../../replay/finding.ts";
import type { FoldedTimeline } from "../../replay/folded-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { rowLink, say } from "../../values/sentence.ts";
import { locateCallback, sayBreach } from "../explain/breach.ts";
import { explain } from "../explain/explain.ts";
import { findingsAtEnd } from "./at-end.ts";
import type { WhyDetail } from "./why.ts";

export function findingsOfMachine(replay: Replay, timeline: FoldedTimeline, detail?: WhyDetail): FindingDraft[] {
  const { refusal, failure } = timeline;
  const locator = detail?.locator;
  if (refusal) {
    const text = say`${replay.program.engineName} refuses to mount this machine: ${refusal.message} Instead: ${refusal.instead}`;
    const location = locator?.place(timeline.declaration.machine, refusal.place);
    return [{ kind: "lint-failed", text, code: refusal.code, location }];
  }
  const broken = brokenRules(replay, timeline, detail);
  if (!failure) return [...broken, ...findingsAtEnd(replay, timeline, detail !== undefined)];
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
