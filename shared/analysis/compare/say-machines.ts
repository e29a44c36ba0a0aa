import type { Replay } from "../../replay/replay.ts";
import { hasEnded } from "../../runs/run.ts";
import { plural } from "../../values/preview.ts";
import { code, listOf, rowLink, type Sentence, say, textOf } from "../../values/sentence.ts";
import { sayLeaves } from "../active-states.ts";
import type { Partings } from "./compare-machines.ts";
import { type Landmark, landmarkLink } from "./landmark.ts";
import { type Both, otherSide, SIDES, sharedMachine } from "./sides.ts";

const MOST_MACHINES = 5;

/** `which` names the machine, as in " of review", where the runs have several. */
function sayPartings({ path, states }: Partings<Landmark>, which: Sentence): Sentence {
  const from = states.from as Landmark;
  if (!path.from) {
    const again = states.until ? say`, and is the same again at ${landmarkLink(states.until)}` : [];
    return say`The path${which} is the same; only context differs, from ${landmarkLink(from)}${again}. `;
  }
  const meeting = path.until ? say`meet again at ${landmarkLink(path.until)}` : say`never meet again`;
  if (from.line < path.from.line) {
    const split = say`The paths split at ${landmarkLink(path.from)} and ${meeting}`;
    return say`Context${which} first differs at ${landmarkLink(from)}. ${split}. `;
  }
  const butContext = path.until?.line === states.until?.line ? "" : ", with a different context";
  return say`States${which} differ from ${landmarkLink(from)} and ${meeting}${butContext}. `;
}

function sayUnshared(runs: Both<Replay>, ids: string[]): Sentence {
  return SIDES.flatMap((side) => {
    const other = runs[otherSide(side)];
    const own = ids.filter((id) => !other.timelines.has(id));
    if (own.length === 0) return [];
    const letter = side.toUpperCase();
    return other.problem ? say`Only ${letter} could be replayed. ` : say`Only ${letter} has ${listOf(own.map(code))}. `;
  });
}

/** `ids` are the machines to speak of. `partings` has those that are in both runs. */
export function sayStates(runs: Both<Replay>, ids: string[], partings: Map<string, Partings<Landmark>>): Sentence {
  const unshared = sayUnshared(runs, ids);
  const shared = ids.filter((id) => partings.has(id));
  const areSeveral = SIDES.some((side) => runs[side].timelines.size > 1);
  const differing = shared.filter((id) => partings.get(id)?.states.from);
  if (shared.length === 0) return unshared;
  if (differing.length === 0) {
    const areAll = SIDES.every((side) => runs[side].timelines.size === shared.length);
    return say`${unshared}The states${areAll ? [] : say` of ${listOf(shared.map(code))}`} never differ. `;
  }
  const sentences = differing
    .slice(0, MOST_MACHINES)
    .flatMap((id) => sayPartings(partings.get(id) as Partings<Landmark>, areSeveral ? say` of ${code(id)}` : []));
  const more = differing.length - MOST_MACHINES;
  return say`${unshared}${sentences}${more > 0 ? `They also differ in ${plural(more, "other machine")}. ` : ""}`;
}

function sayEnd(replay: Replay, machine: string | undefined): Sentence {
  const { run } = replay.record;
  const [first] = replay.timelines.values();
  const timeline = machine === undefined ? first : replay.timelines.get(machine);
  if (timeline?.refusal) return say`was refused by the lint`;
  if (timeline?.stop) return say`failed at ${rowLink(timeline.seqAt(timeline.stop.position))}`;
  const configuration = timeline?.configurationAt(replay.rows.length);
  if (!timeline || !configuration) return say`is ${run.status}`;
  const isObvious = replay.timelines.size === 1 || (replay.system && timeline === first);
  const where = say`${sayLeaves(timeline, configuration)}${isObvious ? [] : say` of ${code(timeline.id)}`}`;
  if (run.hasStates && configuration.status === "error") return say`crashed in ${where}`;
  if (configuration.status !== "active") return say`ended in ${where}`;
  return say`${hasEnded(run) ? "stopped" : "waits"} in ${where}`;
}

/** Without `machine`, it speaks of the first that both runs have, or else of each one's own first. */
export function sayEnds({ a, b }: Both<Replay>, machine: string | undefined): Sentence {
  const id = machine ?? sharedMachine([...a.timelines.keys()], [...b.timelines.keys()]);
  const left = sayEnd(a, id);
  const right = sayEnd(b, id);
  return textOf(left) === textOf(right) ? say`Each ${left}` : say`A ${left}; B ${right}`;
}

/** A what-if of a recording says nothing of the actors that it doesn't replay. */
export function sayUnreplayed(replayed: string[], all: string[], machine: string | undefined): Sentence {
  const others = (machine === undefined ? all : [machine]).filter((id) => !replayed.includes(id));
  if (replayed.length === 0 || others.length === 0) return [];
  const only = say`Only ${listOf(replayed.map(code))} ${replayed.length > 1 ? "are" : "is"} replayed`;
  return say` ${only}, so what ${machine === undefined ? "the other actors" : code(machine)} would do is not known.`;
}
