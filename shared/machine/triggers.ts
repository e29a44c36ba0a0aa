// What sets a transition off, in the words of the chart.
import type { AnyStateMachine, AnyStateNode } from "xstate";
import { exactTimeText } from "../values/amounts.ts";
import type { ChartInvoke, ChartTransition } from "./chart.ts";
import { childMachine, isInlineActor, stateNodes } from "./xstate/implementations.ts";

const ACTOR_EVENT = /^(?:xstate\.(done|error)\.actor|xstate\.(snapshot)|solmyr\.(done|error))\.(.*)$/s;
const OUTCOMES = { done: "resolved", error: "rejected", snapshot: "event" } as const;
const STATE_DONE = "xstate.done.state.";

export function invokesOf(node: AnyStateNode): ChartInvoke[] {
  const invokes = node.invoke.map((invoke, index) => {
    const reference = String(invoke.src);
    const child = childMachine(node.machine, reference);
    const ownId = invoke.id === `${index}.${node.id}` ? undefined : invoke.id;
    const isInline = isInlineActor(reference);
    const name = isInline ? (ownId ?? child?.config.id ?? "actor") : reference;
    return { id: invoke.id, src: isInline ? "actor" : reference, name, child: child ? reference : null, ownId };
  });
  return invokes.map(({ ownId, ...invoke }, index) => {
    const isAlone = invokes.filter(({ name }) => name === invoke.name).length === 1;
    return isAlone ? invoke : { ...invoke, name: ownId ?? `${invoke.name} ${index + 1}` };
  });
}

/** A state may also listen to an actor that another state invokes, or that was spawned. */
function actorName(node: AnyStateNode, id: string): string {
  if (id === "*") return "any actor";
  const invokes = (state: AnyStateNode): boolean => state.invoke.some((invoke) => invoke.id === id);
  const owner = invokes(node) ? node : stateNodes(node.machine.root).find(invokes);
  return (owner && invokesOf(owner).find((invoke) => invoke.id === id)?.name) ?? id;
}

function delayText(machine: AnyStateMachine, delay: unknown): string {
  if (typeof delay === "number") return exactTimeText(delay);
  const ms: unknown = machine.implementations.delays[String(delay)];
  return typeof ms === "number" ? `${delay} (${exactTimeText(ms)})` : String(delay);
}

export function triggerOf(node: AnyStateNode, event: string, delay: unknown): Pick<ChartTransition, "kind" | "label"> {
  if (event === "") return { kind: "always", label: "always" };
  if (event === STATE_DONE + node.id) return { kind: "done", label: "done" };
  if (event.startsWith("xstate.after")) return { kind: "after", label: `after ${delayText(node.machine, delay)}` };
  const [, ofActor, snapshot, ofTool, id] = event.match(ACTOR_EVENT) ?? [];
  if (id === undefined) return { kind: "event", label: event };
  const outcome = (ofActor ?? snapshot ?? ofTool) as keyof typeof OUTCOMES;
  return { kind: OUTCOMES[outcome], label: `${ofTool ? id : actorName(node, id)} ${outcome}` };
}
