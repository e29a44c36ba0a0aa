import type { RowCheck, SystemCheck } from "../../replay/actor-system.ts";
import type { Replay } from "../../replay/replay.ts";
import { remembered } from "../../values/groups.ts";
import type { Mask } from "../../values/mask.ts";
import { code, listOf, rowLink, say, textOf } from "../../values/sentence.ts";
import type { ActorReplay } from "./actor-replay.ts";
import { sayDifference } from "./difference-text.ts";
import { isUnexcused } from "./entry-comparison.ts";
import type { RecordedActor } from "./recorded-actor.ts";
import type { SystemReplays } from "./system-replays.ts";
import { countRow, emptyTally, isAllExcused, sayExcused, sayTally, sumOf, type Tally } from "./tally.ts";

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

/** Holds a recording to today's code, a row at a time or as a whole. */
export class RecordCheck {
  private readonly tallies = new Map<RecordedActor, ActorTally>();

  constructor(
    private readonly replay: Replay,
    private readonly replays: SystemReplays,
  ) {}

  checkEntry(actor: RecordedActor, index: number, mask: Mask): RowCheck {
    if (!actor.machineNote) return { verdict: "unchecked", text: [] };
    const replay = this.replays.of(actor);
    if (!replay)
      return { verdict: "unchecked", text: say`Recorded, and not replayed: ${this.replays.sayNoCode(actor)}.` };
    const { agrees, excuse } = replay.compare(index);
    if (agrees) return { verdict: "agrees", text: [] };
    if (excuse) {
      return {
        verdict: "excused",
        text: say`It ${excuse.text}, so the recorded state is shown.`,
        excuse: excuse.brief,
      };
    }
    const difference = sayDifference(replay, index, mask);
    return { verdict: "differs", text: say`The recorded state is shown, and ${difference}.` };
  }

  check(actors: RecordedActor[], mask: Mask): SystemCheck {
    const machines = actors.filter(({ machineNote }) => machineNote);
    const uncoded = machines.filter((actor) => !this.replays.of(actor));
    if (uncoded.length === machines.length) {
      const reason = machines.length > 0 ? textOf(this.replays.sayNoCode(machines[0])) : "it has no machine";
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
    const difference = sayDifference(replay, index, mask);
    const where = say`At ${rowLink(seq)}, for ${code(replay.actor.address)}, ${difference}.`;
    const outside = replay.importGuesses.length > 0 ? `, such as ${textOf(listOf(replay.importGuesses, "or", 2))}` : "";
    const causes = `Either the code was edited, or it depends on something outside the machine${outside}.`;
    return { verdict: "differs", seq, message: `${textOf(where)} ${causes} ${sayTally(tally)}`, ...basis };
  }

  private sayUnseen(uncoded: RecordedActor[], tally: Tally): string[] {
    const reasons = new Set(
      uncoded.map((actor) => `A machine is not replayed: ${textOf(this.replays.sayNoCode(actor))}.`),
    );
    return [...reasons, ...sayExcused(tally)];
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
    const replay = this.replays.of(actor);
    for (; tally.entries < Math.min(end, actor.entries.length); tally.entries++) {
      const index = tally.entries;
      const { step, position } = actor.entries[index];
      const comparison = replay?.compare(index);
      if (replay && comparison && isUnexcused(comparison)) tally.first ??= { replay, index, position };
      if (step && comparison && !comparison.excuse) tally.compared++;
      if (index > 0 && step) countRow(tally, comparison);
    }
    return tally;
  }
}
