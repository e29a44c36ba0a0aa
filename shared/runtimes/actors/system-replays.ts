import type { AnyStateMachine } from "xstate";
import type { MachineNote } from "../../machine/recording.ts";
import type { Replay } from "../../replay/replay.ts";
import { remembered } from "../../values/groups.ts";
import { code, type Sentence, say } from "../../values/sentence.ts";
import { ActorReplay } from "./actor-replay.ts";
import type { RecordedActor } from "./recorded-actor.ts";
import { todaysMachines } from "./todays-machine.ts";

/** How many of an actor's entries decide between machines that differ only in their implementations. */
const SAMPLE = 200;

/** Today's code for each machine actor of a recording. */
export class SystemReplays {
  private readonly machines = new Map<MachineNote, AnyStateMachine[]>();
  private readonly replays = new Map<RecordedActor, ActorReplay | null>();

  constructor(private readonly replay: Replay) {}

  machinesOf(note: MachineNote): AnyStateMachine[] {
    return remembered(this.machines, note, () => todaysMachines(this.replay.file, note));
  }

  /** Undefined for an actor that is no machine, or whose machine isn't found. */
  of(actor: RecordedActor): ActorReplay | undefined {
    return remembered(this.replays, actor, () => this.bestFor(actor) ?? null) ?? undefined;
  }

  /** Why an actor has no replay, as a clause. */
  sayNoCode({ machineNote }: RecordedActor): Sentence {
    const { codeProblem, record } = this.replay;
    const file = record.run.workflow;
    if (file === null) return say`the recording doesn't say where its machine is defined`;
    if (codeProblem) return say`${code(file)} can't be loaded: ${codeProblem.message.replace(/\.$/, "")}`;
    return say`loading ${code(file)} builds no machine ${code(machineNote?.id ?? "")}, so its chart depends on a function's arguments or it is gone`;
  }

  private bestFor(actor: RecordedActor): ActorReplay | undefined {
    const machines = actor.machineNote ? this.machinesOf(actor.machineNote) : [];
    const replays = machines.map((machine) => new ActorReplay(this.replay, actor, machine));
    if (replays.length < 2) return replays[0];
    const sample = [...actor.entries.slice(0, SAMPLE).keys()];
    const faults = replays.map((replay) => sample.filter((index) => !replay.compare(index).agrees).length);
    return replays[faults.indexOf(Math.min(...faults))];
  }
}
