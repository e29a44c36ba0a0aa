import { type ChartAction, stateName } from "../../machine/chart.ts";
import { actionSites, describeSite } from "../action-sites.ts";
import type { LintFinding } from "../finding.ts";
import { error } from "../report.ts";
import type { Subject, TreeState } from "../subject.ts";

type Advice = Pick<LintFinding, "code" | "instead">;

export const SPAWN: Advice = {
  code: "XSTATE_SPAWN_UNSUPPORTED",
  instead: "a <Task> that writes a row, read with taskOutput().",
};

const BUILTINS: Record<string, Advice> = {
  "xstate.spawnChild": SPAWN,
  "xstate.raise": {
    code: "XSTATE_RAISE_UNSUPPORTED",
    instead: "a state for the step, or a real signal, read with eventReceived().",
  },
  "xstate.sendTo": {
    code: "XSTATE_SEND_TO_UNSUPPORTED",
    instead: "an output, an approval or a signal, which the other side reads as a row.",
  },
  "xstate.emit": {
    code: "XSTATE_EMIT_UNSUPPORTED",
    instead: "read what you need from the snapshot that the hook returns.",
  },
  "xstate.enqueueActions": {
    code: "XSTATE_ENQUEUE_ACTIONS_UNSUPPORTED",
    instead: "a plain assign() for context, and a <Task> for each side effect.",
  },
  "xstate.stopChild": { code: "XSTATE_STOP_CHILD_UNSUPPORTED", instead: "stop rendering the task." },
  "xstate.cancel": {
    code: "XSTATE_CANCEL_UNSUPPORTED",
    instead: "a <WaitForEvent timeoutMs>, read with timedOut(), that you stop rendering.",
  },
};

const OTHER: Advice = {
  code: "XSTATE_ACTION_UNSUPPORTED",
  instead: "assign() for context, and a <Task> for each side effect.",
};

function nameOf({ label, builtin, implemented }: ChartAction, inline: boolean): string {
  const own = builtin?.slice("xstate.".length);
  if (own !== undefined) return inline ? `${own}()` : `${own}(), as "${label}",`;
  if (inline) return "a custom action";
  return `the ${implemented ? "custom" : "unimplemented"} action "${label}"`;
}

/** Every action but `assign`. */
export function action(subject: Subject, state: TreeState): LintFinding[] {
  return actionSites(state)
    .filter((site) => site.action.builtin !== "xstate.assign")
    .map((site) => {
      const { when, ...where } = describeSite(subject, state, site);
      return error(subject.id, state, {
        ...(BUILTINS[site.action.builtin ?? ""] ?? OTHER),
        ...where,
        refused: site.slot !== "initial",
        message: `${stateName(state)} uses ${nameOf(site.action, typeof site.reference === "function")} ${when}.`,
      });
    });
}
