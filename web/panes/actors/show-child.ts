import { childAt } from "../../../shared/queries/views/actors.ts";
import type { SystemView } from "../../../shared/replay/actor-system.ts";
import { toast } from "../../controls/toast.tsx";
import { jump } from "../../state/route.ts";
import type { ChartChild } from "../chart/statechart.tsx";

/** Goes from a child machine's name on a chart to the actor that ran it. */
export function showChild(system: SystemView, parent: string, child: ChartChild, position: number): void {
  const actor = childAt(system, parent, child, position);
  if (actor) jump({ machine: actor.address });
  else toast(`${parent} never started ${child.name} in this run.`);
}
