import type { Replay } from "../../replay/replay.ts";
import { isClockRead } from "../../sandbox/clock.ts";
import type { CodeReader } from "../../sandbox/code-reader.ts";
import { type CodeReads, stillHold } from "../../sandbox/code-reads.ts";
import { hasCode } from "../../values/error.ts";
import { addToGroup } from "../../values/groups.ts";
import type { Summary } from "../views/summary.ts";
import type { Fingerprint, SummaryGroup, SummaryStore } from "./summary-store.ts";

export interface MadeSummary {
  summary: Summary;
  /** From before the run was read. */
  fingerprint: Fingerprint;
  /** Undefined where it can't be kept. */
  reads: CodeReads | undefined;
}

/** Whether the run's own record and the code are all that its summary rests on. */
export function canBeKept(replay: Replay): boolean {
  const hasSubflow = replay.record.run.standing?.tasks.some(({ subflow }) => subflow);
  const wasStopped = hasCode(replay.codeProblem ?? replay.error(), "WORKFLOW_NEVER_ENDS", "FOLD_NEVER_ENDS");
  const breaches = [...replay.folded.values()].flatMap(({ refusal, result }) =>
    refusal || !result.fold ? [] : result.breaches(),
  );
  const readsClockInFold = breaches.some(({ code }) => code === "FOLD_NOT_DETERMINISTIC");
  const readsClockOutside = !replay.system && replay.file?.host.guesses.names().some(isClockRead);
  return !hasSubflow && !wasStopped && !readsClockInFold && !readsClockOutside;
}

/** Summaries from earlier commands, for as long as their rows and their code stay the same. */
export class KeptSummaries {
  constructor(
    readonly store: SummaryStore,
    private readonly code: CodeReader,
  ) {}

  /** Whether today's code is what a group of summaries was made with. */
  isCurrent(reads: SummaryGroup["reads"]): Promise<boolean> {
    return stillHold(this.code, JSON.parse(reads));
  }

  async find(runs: string[]): Promise<Summary[]> {
    const valid: Summary[][] = [];
    for (const { reads, summaries } of await this.store.kept(runs)) {
      if (await this.isCurrent(reads)) valid.push(summaries);
    }
    return valid.flat();
  }

  keep(made: MadeSummary[]): void {
    const byCode = new Map<CodeReads, MadeSummary[]>();
    for (const each of made) if (each.reads) addToGroup(byCode, each.reads, each);
    const groups = Array.from(byCode, ([reads, group]) => ({
      reads: JSON.stringify(reads.list()),
      summaries: group.map(({ summary }) => summary),
      fingerprints: group.map(({ fingerprint }) => fingerprint),
    }));
    if (groups.length > 0) this.store.keep(groups);
  }
}
