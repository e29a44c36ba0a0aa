import type { MomentAddress } from "../../shared/queries/query.ts";
import { familyOf, isMachine, machineOfRow } from "../../shared/queries/views/actors.ts";
import type { Moment } from "../../shared/queries/views/moment.ts";
import type { MachineView, RunView } from "../../shared/queries/views/run-view.ts";
import { countUpTo } from "../../shared/values/sorted.ts";
import { queries } from "./worker/queries.ts";

/** Decides which machine a playhead shows, and asks for its moment. */
export class MomentFinder {
  /** For a moment of a recording's child, that actor's columns. */
  private readonly childViews = new WeakMap<Moment, MachineView>();
  private lastChild: { of: RunView; machine: MachineView } | undefined;

  /** With `followsRows`, a playhead that names a row and no machine shows the machine that took that row. */
  constructor(private readonly followsRows: boolean) {}

  async find(playhead: MomentAddress, view: RunView, opened: Record<string, number>): Promise<Moment> {
    const address = { ...playhead, machine: this.machineAt(playhead, view) };
    const [moment, child] = await Promise.all([queries.moment({ ...address, opened }), this.childView(address, view)]);
    if (child) this.childViews.set(moment, child);
    return moment;
  }

  /** The machine that a moment is about. */
  machineOf(moment: Moment, view: RunView): MachineView | undefined {
    return view.machines.find(({ id }) => id === moment.machine) ?? this.childViews.get(moment);
  }

  /** Where the run lacks the chosen machine, the moment has none, and the chart's pane says so. */
  private machineAt({ machine, seq }: MomentAddress, { machines, system, seqs }: RunView): MomentAddress["machine"] {
    if (typeof machine === "string") {
      const actor = system && familyOf(system).byAddress.get(machine)?.actor;
      const isThere = system && actor ? isMachine(system, actor) : machines.some(({ id }) => id === machine);
      return isThere ? machine : null;
    }
    if (!system || !this.followsRows || seq === undefined) return undefined;
    return machineOfRow(system, countUpTo(seqs, seq))?.address;
  }

  private async childView({ run, machine }: MomentAddress, view: RunView): Promise<MachineView | null> {
    if (!machine || view.machines.some(({ id }) => id === machine)) return null;
    if (this.lastChild?.of === view && this.lastChild.machine.id === machine) return this.lastChild.machine;
    const child = await queries.machine({ run, machine });
    if (child) this.lastChild = { of: view, machine: child };
    return child;
  }
}
