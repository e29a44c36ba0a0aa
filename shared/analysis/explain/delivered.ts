import type { RecordedRow } from "../../replay/actor-system.ts";
import { code, say } from "../../values/sentence.ts";
import { type Verdict, verdict } from "./verdict.ts";

/** A recorded row that no machine stepped on: its receiver is other logic, or a what-if had ended it by then. */
export function explainDelivered({ actor, logic, fate }: RecordedRow, type: string): Verdict {
  const event = { type };
  if (fate === "late") {
    const text = say`${code(actor)} was not running, so ${code(type)} was dropped.`;
    return verdict(fate, event, "Late: the actor wasn't running", text, "not running");
  }
  if (fate === "failed")
    return verdict(fate, event, "Crashed", say`${code(actor)} crashed on ${code(type)}.`, "crashed");
  const text = say`The ${logic === "other" ? "" : `${logic} `}actor ${code(actor)} took ${code(type)}.`;
  return verdict(fate, event, "Delivered", text, "delivered");
}
