import type { AnyActor } from "xstate";
import type { LogicKind } from "../recording.ts";
import { isMachine } from "./implementations.ts";

/** XState's logic carries no mark of its kind, so this goes by property names, which a minifier leaves alone. */
export function logicKindOf(actor: Pick<AnyActor, "logic">): LogicKind {
  const { logic } = actor;
  if (isMachine(logic)) return "machine";
  if (typeof logic.config !== "function") return "other";
  if (!logic.start) return "transition";
  const start = String(logic.start);
  if (start.includes("_subscription")) return "observable";
  if (start.includes("sendBack")) return "callback";
  return start.includes("signal") ? "promise" : "other";
}
