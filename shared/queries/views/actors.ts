// Reads a `SystemView`. No user code runs for it, so the page does this for itself.
import { stateName } from "../../machine/chart.ts";
import type { ActorStatus } from "../../machine/recording.ts";
import type { ActorView, SharedChart, SystemView } from "../../replay/actor-system.ts";
import { remembered } from "../../values/groups.ts";
import { countUpTo } from "../../values/sorted.ts";

export interface PlacedActor {
  actor: ActorView;
  /** Its index among the system's `actors`. */
  number: number;
  depth: number;
  children: PlacedActor[];
}

export interface ActorFamily {
  /** Each parent before its children, and those in the order of their starts. */
  ordered: PlacedActor[];
  byAddress: Map<string, PlacedActor>;
}

export interface ActorStanding {
  status: ActorStatus;
  /** Its innermost active states. Empty for an actor that is no machine. */
  state: string;
  /** The position at which it got that status. Null where that was after the last row. */
  since: number | null;
}

const families = new WeakMap<SystemView, ActorFamily>();
const stateTexts = new WeakMap<object, string>();

export function familyOf(system: SystemView): ActorFamily {
  return remembered(families, system, () => {
    const placed = system.actors.map((actor, number): PlacedActor => ({ actor, number, depth: 0, children: [] }));
    for (const each of placed) {
      const parent: PlacedActor | undefined = placed[each.actor.parent];
      parent?.children.push(each);
      each.depth = parent ? parent.depth + 1 : 0;
    }
    const ordered: PlacedActor[] = [];
    const stack = placed.filter(({ depth }) => depth === 0).reverse();
    for (let next = stack.pop(); next; next = stack.pop()) {
      ordered.push(next);
      for (const child of next.children.toReversed()) stack.push(child);
    }
    return { ordered, byAddress: new Map(placed.map((each) => [each.actor.address, each])) };
  });
}

/** The actor, then its parent, and so on up to the root. */
export function lineOf({ actors }: SystemView, actor: ActorView | undefined): ActorView[] {
  const line: ActorView[] = [];
  for (let each = actor; each; each = actors[each.parent]) line.push(each);
  return line;
}

export function isMachine({ charts }: SystemView, actor: ActorView): boolean {
  return charts[actor.chart].chart !== null;
}

function stateTextOf({ chart }: SharedChart, configuration: SharedChart["configurations"][number]): string {
  return remembered(stateTexts, configuration, () => {
    const leaves = chart?.states.filter(
      ({ id, children }) => children.length === 0 && configuration.active.includes(id),
    );
    return leaves?.map(stateName).join(", ") ?? "";
  });
}

/** Undefined before the actor's start. */
export function standingAt(system: SystemView, actor: ActorView, position: number): ActorStanding | undefined {
  const index = countUpTo(actor.positions, position) - 1;
  if (index < 0) return undefined;
  const shared = system.charts[actor.chart];
  const configuration = shared.configurations[actor.configurationNumbers[index]];
  const state = stateTextOf(shared, configuration);
  const hasChangedSince = position >= system.fates.length && actor.lastStatus !== configuration.status;
  if (hasChangedSince) return { status: actor.lastStatus, state, since: null };
  return { status: configuration.status, state, since: actor.positions[index] };
}

/** By position, an index into its chart's `configurations`; -1 before its start. */
export function configurationColumn({ fates }: SystemView, { positions, configurationNumbers }: ActorView): Int32Array {
  const column = new Int32Array(fates.length + 1).fill(-1);
  for (let index = 0; index < positions.length; index++) {
    column.fill(configurationNumbers[index], positions[index], positions[index + 1]);
  }
  return column;
}

/** The machine that took the row at that position. For a receiver that is none, its nearest ancestor that is. */
export function machineOfRow(system: SystemView, position: number): ActorView | undefined {
  return lineOf(system, system.actors[system.receivers[position - 1]]).find((actor) => isMachine(system, actor));
}

/** The actor that an invoke or a spawn made: its latest up to that position, or else its first. */
export function childAt(
  system: SystemView,
  parent: string,
  wanted: { id: string | null; src: string },
  position: number,
): ActorView | undefined {
  const children = familyOf(system).byAddress.get(parent)?.children ?? [];
  const made = children
    .map(({ actor }) => actor)
    .filter((actor) => (wanted.id === null ? actor.src === wanted.src : actor.id === wanted.id));
  return made.findLast(({ positions }) => positions[0] <= position) ?? made[0];
}
