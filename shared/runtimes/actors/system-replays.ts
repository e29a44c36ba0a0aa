import { leavesOf } from "../../analysis/active-states.ts";
import { type Chart, stateName } from "../../machine/chart.ts";
import { chartOf } from "../../machine/chart-of.ts";
import type { MachineNote } from "../../machine/recording.ts";
import type { Configuration } from "../../machine/xstate/configuration.ts";
import type { RowCheck, SystemCheck } from "../../replay/actor-system.ts";
import { indexOfChart } from "../../replay/machine-timeline.ts";
import type { Replay } from "../../replay/replay.ts";
import { formatPath, type Path } from "../../values/entries.ts";
import { remembered } from "../../values/groups.ts";
import { type Mask, maskDifferences } from "../../values/mask.ts";
import { plural, preview } from "../../values/preview.ts";
import { code, listOf, rowLink, type Sentence, say, textOf } from "../../values/sentence.ts";
import { ActorReplay, type EntryComparison } from "./actor-replay.ts";
import { OUTPUT_KEY } from "./clock-fields.ts";
import { READ_CLOCK, READ_RANDOM } from "./excuses.ts";
import type { RecordedActor } from "./recorded-actor.ts";
import { todaysMachines } from "./todays-machine.ts";

const VALUE_WIDTH = 60;
/** How many of an actor's entries decide between machines that differ only in their implementations. */
const SAMPLE = 200;
const DIFFERED = "gave another state";
const SENT_NOTHING = "sent nothing";
const UNCODED = "had no code to replay";

/** A value as a sentence about a recording quotes it. */
export function valueText(value: unknown, path: Path, mask: Mask): string {
  return preview(mask(value, path), VALUE_WIDTH);
}

export function isUnexcused({ agrees, excuse }: EntryComparison): boolean {
  return !agrees && !excuse;
}

function leavesText(chart: Chart, { active }: Configuration): string {
  return leavesOf(indexOfChart(chart), active).map(stateName).join(", ");
}

function pathText(path: Path): string {
  return path[0] === OUTPUT_KEY ? formatPath(path.slice(1), "output") : formatPath(path) || "context";
}

function sayDifference(
  { machine, actor }: ActorReplay,
  index: number,
  comparison: EntryComparison,
  mask: Mask,
): Sentence {
  const { failure, otherState, differences = [], wholes } = comparison;
  if (failure !== undefined) return say`today's code fails: ${failure.replace(/\.$/, "")}`;
  if (comparison.sendsNothing) return say`the recording sent an event to an actor, and today's code sends none`;
  const recorded = actor.entries[index].configuration;
  if (otherState) {
    const ending = (status: string): string => (otherState.status === recorded.status ? "" : ` (${status})`);
    const today = leavesText(chartOf(machine), otherState);
    const then = leavesText(actor.chart.chart as Chart, recorded);
    return say`today's code ends in ${code(today)}${ending(otherState.status)}, and the recording in ${code(then)}${ending(recorded.status)}`;
  }
  const changes = (wholes ? maskDifferences(differences, wholes, mask) : []).map(
    ({ path, a, b }) => say`${code(pathText(path))} is ${preview(b, VALUE_WIDTH)}, not ${preview(a, VALUE_WIDTH)}`,
  );
  return say`under today's code ${listOf(changes, "and", 2)}`;
}

/** Today's code for each machine actor of a recording, and how it compares with the record. */
export class SystemReplays {
  private readonly machines = new Map<MachineNote, ReturnType<typeof todaysMachines>>();
  private readonly replays = new Map<RecordedActor, ActorReplay | null>();
  private readonly tallies = new Map<RecordedActor, ActorTally>();

  constructor(private readonly replay: Replay) {}

  machinesOf(note: MachineNote): ReturnType<typeof todaysMachines> {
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

  checkEntry(actor: RecordedActor, index: number, mask: Mask): RowCheck {
    if (!actor.machineNote) return { verdict: "unchecked", text: [] };
    const replay = this.of(actor);
    if (!replay) return { verdict: "unchecked", text: say`Recorded, and not replayed: ${this.sayNoCode(actor)}.` };
    const comparison = replay.compare(index);
    const { agrees, excuse } = comparison;
    if (agrees) return { verdict: "agrees", text: [] };
    if (excuse) {
      return {
        verdict: "excused",
        text: say`It ${excuse.text}, so the recorded state is shown.`,
        excuse: excuse.brief,
      };
    }
    const difference = sayDifference(replay, index, comparison, mask);
    return { verdict: "differs", text: say`The recorded state is shown, and ${difference}.` };
  }

  check(actors: RecordedActor[], mask: Mask): SystemCheck {
    const machines = actors.filter(({ machineNote }) => machineNote);
    const uncoded = machines.filter((actor) => !this.of(actor));
    if (uncoded.length === machines.length) {
      const reason = machines.length > 0 ? textOf(this.sayNoCode(machines[0])) : "it has no machine";
      return { verdict: "unchecked", message: `It can't be replayed: ${reason}.` };
    }
    const tallies = machines.map((actor) => this.tallyOf(actor));
    const tally = sumOf(tallies);
    const firsts = tallies.flatMap((each) => each.first ?? []);
    const [first] = firsts.sort((a, b) => a.position - b.position);
    const basis = { states: tally.compared, onlyStarts: isAllExcused(tally), unseen: this.sayUnseen(uncoded, tally) };
    if (!first) return { verdict: "matches", message: sayTally(tally), ...basis };

    const { replay, index, position } = first;
    const seq = this.replay.seqAt(position);
    const difference = sayDifference(replay, index, replay.compare(index), mask);
    const where = say`At ${rowLink(seq)}, for ${code(replay.actor.address)}, ${difference}.`;
    const outside = replay.importGuesses.length > 0 ? `, such as ${textOf(listOf(replay.importGuesses, "or", 2))}` : "";
    const causes = `Either the code was edited, or it depends on something outside the machine${outside}.`;
    return { verdict: "differs", seq, message: `${textOf(where)} ${causes} ${sayTally(tally)}`, ...basis };
  }

  private sayUnseen(uncoded: RecordedActor[], { others }: Tally): string[] {
    const reasons = new Set(uncoded.map((actor) => `A machine is not replayed: ${textOf(this.sayNoCode(actor))}.`));
    const excused = [...others].filter(([what]) => ![DIFFERED, SENT_NOTHING, UNCODED].includes(what));
    return [
      ...reasons,
      ...excused.map(([what, times]) => `${plural(times, "row")} ${what}, and can't be compared whole.`),
    ];
  }

  /** Compares about that many more of the actors' entries. True once there is none left. */
  compareMore(actors: RecordedActor[], entries: number): boolean {
    let left = entries;
    for (const actor of actors) {
      if (!actor.machineNote) continue;
      const before = this.tallies.get(actor)?.entries ?? 0;
      left -= this.tallyOf(actor, before + left).entries - before;
      if (left <= 0) return false;
    }
    return true;
  }

  /** Goes on counting the actor's entries, up to `end`. */
  private tallyOf(actor: RecordedActor, end = Number.POSITIVE_INFINITY): ActorTally {
    const tally = remembered(this.tallies, actor, () => ({ ...emptyTally(), entries: 0, first: undefined }));
    const replay = this.of(actor);
    for (; tally.entries < Math.min(end, actor.entries.length); tally.entries++) {
      const index = tally.entries;
      const { step, position } = actor.entries[index];
      const comparison = replay?.compare(index);
      if (replay && comparison && isUnexcused(comparison)) tally.first ??= { replay, index, position };
      if (step && comparison && !comparison.excuse) tally.compared++;
      if (index === 0 || !step) continue;
      tally.rows++;
      const other = comparison
        ? (comparison.excuse?.brief ?? (comparison.sendsNothing ? SENT_NOTHING : DIFFERED))
        : UNCODED;
      if (comparison?.agrees) tally.agreeing++;
      else tally.others.set(other, (tally.others.get(other) ?? 0) + 1);
    }
    return tally;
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

interface Tally {
  rows: number;
  agreeing: number;
  /** The states that today's code was held to, the starts included. */
  compared: number;
  /** The other rows, by what is to be said of them. */
  others: Map<string, number>;
}

interface FirstDifference {
  replay: ActorReplay;
  index: number;
  position: number;
}

interface ActorTally extends Tally {
  /** How many of its entries are counted. */
  entries: number;
  first: FirstDifference | undefined;
}

function emptyTally(): Tally {
  return { rows: 0, agreeing: 0, compared: 0, others: new Map() };
}

function sumOf(tallies: Tally[]): Tally {
  const sum = emptyTally();
  for (const { rows, agreeing, compared, others } of tallies) {
    sum.rows += rows;
    sum.agreeing += agreeing;
    sum.compared += compared;
    for (const [what, times] of others) sum.others.set(what, (sum.others.get(what) ?? 0) + times);
  }
  return sum;
}

/** A row that read the clock or random numbers is still compared in its other fields. */
function isAllExcused({ agreeing, others }: Tally): boolean {
  const compared = [DIFFERED, SENT_NOTHING, READ_CLOCK, READ_RANDOM];
  return agreeing === 0 && others.size > 0 && !compared.some((what) => others.has(what));
}

function sayTally({ rows, agreeing, others }: Tally): string {
  const count = (number: number): string => number.toLocaleString("en-US");
  if (rows === 0) return "No machine took an event, so only the starts were compared.";
  const rest = [...others].map(([what, times]) => `; ${count(times)} ${what}`).join("");
  return `Today's code agrees at ${count(agreeing)} of ${plural(rows, "row")}${rest}.`;
}
