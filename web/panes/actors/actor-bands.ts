import { configurationColumn, familyOf, isMachine, lineOf } from "../../../shared/queries/views/actors.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import type { ActorView, SystemView } from "../../../shared/replay/actor-system.ts";
import { remembered } from "../../../shared/values/groups.ts";
import { plural } from "../../../shared/values/preview.ts";
import type { Band, BandNote } from "../timeline/bands.ts";
import { type LaneMachine, lanesOf } from "../timeline/lanes.ts";
import { seqAt } from "./standing-text.ts";

/** Up to this many machines all have lanes. */
const MOST_WHOLE = 12;
/** More than that have them this many at a time. */
const PAGE = 4;

export function machinesIn(system: SystemView): ActorView[] {
  return familyOf(system).ordered.flatMap(({ actor }) => (isMachine(system, actor) ? actor : []));
}

/** Which of the machines have lanes while that one is shown. It changes seldom, as each change redraws them. */
export function lanePageOf(machines: ActorView[], shown: string | undefined): number {
  const index = machines.findIndex(({ address }) => address === shown);
  return machines.length <= MOST_WHOLE ? 0 : Math.floor(Math.max(0, index) / PAGE);
}

/** The machines of a page, and the ancestors of its first. */
export function actorsWithLanes(system: SystemView, machines: ActorView[], page: number): ActorView[] {
  if (machines.length <= MOST_WHOLE) return machines;
  const paged = machines.slice(page * PAGE, (page + 1) * PAGE);
  const ancestors = lineOf(system, paged[0]).slice(1).reverse();
  return [...ancestors.filter((actor) => isMachine(system, actor)), ...paged];
}

/** A child's lane ends where the child does. A state that it reached in that very row is shown for the row. */
function laneMachine(system: SystemView, actor: ActorView): LaneMachine {
  const { chart, configurations } = system.charts[actor.chart];
  const configurationNumbers = configurationColumn(system, actor);
  for (const [index, position] of actor.parent < 0 ? [] : actor.positions.entries()) {
    const { status } = configurations[actor.configurationNumbers[index]];
    if (status === "active") continue;
    const showsLastState = status !== "stopped" || actor.positions[index - 1] === position;
    configurationNumbers.fill(-1, showsLastState ? position + 1 : position, actor.positions[index + 1]);
  }
  const machine = {
    id: actor.name,
    chart: chart as LaneMachine["chart"],
    configurations,
    configurationNumbers,
    mounts: [],
  };
  if (actor.parent < 0) return machine;
  // Its lane may end just after one of its rows.
  const turns = new Set([...actor.positions].flatMap((position) => [position, position + 1]));
  return { ...machine, turns: [...turns] };
}

function bandsOfActor(view: RunView, actor: ActorView): Band[] {
  const machine = laneMachine(view.system as SystemView, actor);
  return lanesOf(machine).map((lane): Band => {
    const name = lane.name === actor.name ? actor.name : `${actor.name} · ${lane.name}`;
    return { kind: "lane", name, view, machine, lane };
  });
}

/** The root is on every page, and is not drawn again while its bands are the same. */
const rootBands = new WeakMap<RunView, Band[]>();

/** Where these are only some of `total` actors, an empty band counts the rest. */
export function actorBands(view: RunView, actors: ActorView[], total = actors.length): Band[] {
  const bands = actors.flatMap((actor) => {
    const make = (): Band[] => bandsOfActor(view, actor);
    return actor === view.system?.actors[0] ? remembered(rootBands, view, make) : make();
  });
  const rest = total - actors.length;
  return rest > 0 ? [...bands, { kind: "notes", name: `and ${rest} more`, view, notes: [] }] : bands;
}

export function gapNotes(view: RunView): BandNote[] {
  return (view.system?.gaps ?? []).map(({ position, rows }) => ({
    seq: seqAt(view, position - 1),
    text: `⚠ ${plural(rows, "row")} lost`,
    tone: "warn",
  }));
}
