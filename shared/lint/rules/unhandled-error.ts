import type { AnyStateMachine } from "xstate";
import { stateName } from "../../machine/chart.ts";
import { statePlace } from "../../machine/config-path.ts";
import { invokedLogic } from "../../machine/xstate/implementations.ts";
import { logicKindOf } from "../../machine/xstate/logic-kind.ts";
import type { LintFinding } from "../finding.ts";
import { isHeard } from "../listeners.ts";
import { warning } from "../report.ts";
import { Subject, type TreeState } from "../subject.ts";

const ERROR_UNHANDLED = "INVOKE_ERROR_UNHANDLED";

function handlesError(subject: Subject, state: TreeState, actorId: string): boolean {
  return isHeard(subject, state, `xstate.error.actor.${actorId}`);
}

/** An invoked promise whose rejection no transition takes. XState then stops the machine. */
export function unhandledError(subject: Subject, state: TreeState): LintFinding[] {
  return state.invokes.flatMap(({ id, name }, index) => {
    const logic = invokedLogic(state.node, index);
    if (!logic || logicKindOf({ logic }) !== "promise" || handlesError(subject, state, id)) return [];
    const promise = name === "actor" ? "a promise" : `the promise "${name}"`;
    return warning(subject.id, state, {
      code: ERROR_UNHANDLED,
      message: `${stateName(state)} invokes ${promise}, and nothing handles its error. If it rejects, the machine stops.`,
      instead: "give the invoke an onError.",
      place: [...statePlace(state), "invoke", index],
    });
  });
}

/** An error that stops a child machine goes on to its parent, which may be where it is meant to be handled. */
export function isHandledByParent({ code }: LintFinding, child: AnyStateMachine, others: AnyStateMachine[]): boolean {
  if (code !== ERROR_UNHANDLED) return false;
  return others.some((other) => {
    const parent = new Subject(other.id, other);
    return parent.states.some((state) =>
      state.invokes.some(({ id }, index) => {
        return invokedLogic(state.node, index)?.config === child.config && handlesError(parent, state, id);
      }),
    );
  });
}
