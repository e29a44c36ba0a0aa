import type { Finding } from "../../replay/finding.ts";
import type { Mask } from "../../values/mask.ts";
import { textOf } from "../../values/sentence.ts";
import { chooseMachines } from "../choose-machine.ts";
import type { QueryContext } from "../context.ts";
import { findings as allFindings, uncertainAtEnd } from "../page/run-queries.ts";
import { ONLY_MACHINE, query, RUN } from "../query.ts";

/** The first suggestion's line is also given by itself. */
function findingJson({ text: _, caption: __, location, suggestions, caveat, ...finding }: Finding): object {
  return {
    ...finding,
    file: location?.file,
    line: location?.line,
    command: suggestions?.[0].command,
    template: suggestions?.[0].template,
    suggestions: suggestions?.map((suggestion) => ({ ...suggestion, outcome: textOf(suggestion.outcome) })),
    caveat: caveat && textOf(caveat),
  };
}

/** `mask` is for the values that a finding quotes. */
export async function whyReport(
  context: QueryContext,
  { run, machine }: { run: string; machine?: string },
  mask?: Mask,
) {
  const replay = await context.replay(run);
  const chosen = chooseMachines(replay.timelines.values(), machine).map(({ id }) => id);
  const all = replay.system?.findings({ only: machine, mask }) ?? (await allFindings.answer(context, { run }));
  const findings = all.filter((finding) => finding.machine === null || chosen.includes(finding.machine));
  return {
    json: {
      run,
      findings: findings.map(findingJson),
      uncertain: await uncertainAtEnd(context.reader, replay, machine),
    },
    findings,
    // A recording's findings start with their actor's name.
    hasSeveralMachines: replay.folded.size > 1,
    /** Why the workflow as a whole fails, if it does. */
    error: findings.some(({ kind }) => kind === "workflow-failed") ? replay.error() : undefined,
  };
}

export const why = query({ ...RUN, ...ONLY_MACHINE }, (context, input) => whyReport(context, input));
