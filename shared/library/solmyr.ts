import type { FoldDefinition } from "../fold/define-fold.ts";
import { foldOf } from "../runtimes/solmyr/fold-of.ts";
import { describeMistake } from "../runtimes/solmyr/origin.ts";
import { readWorkflow } from "../runtimes/solmyr/read-workflow.ts";
import { FoldbackError } from "../values/error.ts";

export { type AwaitedTool, awaitedTools, type Choice, choices, pausesForAi } from "../runtimes/solmyr/waiting.ts";

/**
 * The durable machine of a Solmyr container, workflow, machine or State, with its sources. Its guard expressions run
 * as code. Throws `SOLMYR_INVALID` with every mistake, each also in `details.mistakes`.
 */
export function fromSolmyr(definition: unknown, { id = "workflow" }: { id?: string } = {}): FoldDefinition {
  const workflow = readWorkflow(definition, id);
  const mistakes = workflow.mistakes.filter(({ severity }) => severity === "error");
  if (mistakes.length === 0) return foldOf(workflow);
  const lines = mistakes.map((mistake) => `\n  ${describeMistake(mistake)} Instead: ${mistake.instead}`);
  const count = mistakes.length === 1 ? "a mistake" : `${mistakes.length} mistakes`;
  throw new FoldbackError("SOLMYR_INVALID", `The Solmyr definition has ${count}:${lines.join("")}`, { mistakes });
}
