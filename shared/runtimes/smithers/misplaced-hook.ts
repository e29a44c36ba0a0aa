// Smithers calls the callback of `smithers()` as a plain function, so a hook that is called there fails every render.
import type { AnyStateMachine } from "xstate";
import type { LintFinding } from "../../lint/finding.ts";
import { error } from "../../lint/report.ts";
import { chartOf } from "../../machine/chart-of.ts";
import { FoldbackError } from "../../values/error.ts";

const INSTEAD = "Move the call into a component, and render that component inside <Workflow>.";

export class MisplacedHookError extends FoldbackError {
  readonly fact: string;

  /** `machine` is the one that the hook was given, if it takes one. */
  constructor(
    hook: string,
    readonly machine?: AnyStateMachine,
  ) {
    const fact = `${hook}() is called in the callback of smithers(), which is no component, so Smithers can't render it.`;
    super("WORKFLOW_RENDER_FAILED", `${fact} ${INSTEAD}`);
    this.fact = fact;
  }
}

/** A finding where one of these errors of renders is a misplaced hook that keeps the machine from being mounted. */
export function lintMisplacedHook(id: string, machine: AnyStateMachine, renderErrors: unknown[]): LintFinding[] {
  const misplaced = renderErrors.find((thrown) => thrown instanceof MisplacedHookError);
  if (!misplaced || (misplaced.machine ?? machine).config !== machine.config) return [];
  const details = { code: "XSTATE_OUTSIDE_WORKFLOW", message: misplaced.fact, instead: INSTEAD, refused: true };
  return [error(id, chartOf(machine).states[0], details)];
}
