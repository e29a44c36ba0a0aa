import type { AnyMachineSnapshot } from "xstate";
import type { MachineFolder, Render } from "../../replay/render.ts";
import type { RenderRequest } from "../../replay/runtime.ts";
import { bareId } from "../../runs/node-id.ts";
import type { Row } from "../../runs/row.ts";
import { RowWindow } from "../../runs/row-window.ts";
import { hasEnded } from "../../runs/run.ts";
import { type Iterations, LoopRounds, storedIterations } from "./loop-rounds.ts";
import { wasRunByEngine } from "./record.ts";
import type { MountedLoop, RenderPass } from "./render-pass.ts";

/** Renders the workflow once, with these iterations. */
type RenderOnce = (iterations: () => Iterations, fold: MachineFolder) => RenderPass;

/** What one render leaves for the next. */
interface Carried {
  upTo: number;
  taskIds: Set<string>;
  /** The rounds that it saw. */
  rounds: LoopRounds;
  /** The rounds once the complete ones have given way. */
  laterRounds: LoopRounds;
}

const carriedBy = new WeakMap<Render, Carried>();

/** No round gives way while a task of the current ones is still to write its row. */
function roundsAt({ window, before }: RenderRequest): LoopRounds {
  const carried = before && carriedBy.get(before);
  if (!carried) return new LoopRounds().afterRows(window);
  const { upTo, taskIds, rounds, laterRounds } = carried;
  const { log } = window.scope;
  const row: Row | undefined = log.rows[log.countUpTo(upTo)];
  const wasDue = row?.kind === "output" && taskIds.has(bareId(row.nodeId)) && rounds.expects(row);
  return (wasDue ? rounds : laterRounds).afterRows(new RowWindow(window.scope, window.upTo, upTo));
}

/** The first render after a row, with the snapshots that its machines gave it. */
interface FirstRender extends Pick<RenderPass, "render" | "loops"> {
  snapshots: Map<string, AnyMachineSnapshot>;
}

/** What to show for a row, and the rounds that go with it. */
interface Shown extends Pick<Carried, "rounds" | "laterRounds"> {
  render: Render;
}

/** The rounds of the render that Smithers makes without a new row. Undefined where it makes none. */
function roundsOfSecond(
  { window, record, end }: RenderRequest,
  rounds: LoopRounds,
  loops: MountedLoop[],
): LoopRounds | undefined {
  // A run that ends with a loop's `until` is rendered once more too.
  const mayBeOver = end !== undefined && loops.length > 1 && hasEnded(record.run) && loops.some(({ ends }) => ends);
  return rounds.afterCompleteRounds(window) ?? (mayBeOver ? rounds : undefined);
}

/** Where the row completes a round, Smithers renders once more. A run that ends there is shown as that left it. */
function afterFirst(
  request: RenderRequest,
  first: FirstRender,
  given: LoopRounds,
  fold: MachineFolder,
  renderOnce: RenderOnce,
): Shown {
  const { window, reads, record, end } = request;
  const { render, loops, snapshots } = first;
  if (render.error !== undefined) return { render, rounds: given, laterRounds: given };
  // Only a render at each round can tell which of several loops wrote a row.
  if (render.readsIterations && loops.length > 1) reads.decide();

  const rounds = given.withLoops(loops, window);
  const next = roundsOfSecond(request, rounds, loops);
  if (!next || !render.readsIterations) return { render, rounds, laterRounds: next ?? rounds };

  const showsNextStates = end && (end.iterations ? rounds.isBehind(end.iterations) : wasRunByEngine(record));
  const foldAsBefore: MachineFolder = (declaration) => snapshots.get(declaration.id) ?? fold(declaration);
  const second = renderOnce(() => next.iterationsAfter(undefined), showsNextStates ? fold : foldAsBefore);
  const both = { rounds, laterRounds: next.withLoops(second.loops, window) };
  if (showsNextStates) return { ...both, render: { ...second.render, awaitsRow: true } };
  if (!end || second.render.error !== undefined) return { ...both, render };
  return { ...both, render: { ...render, tasks: second.render.tasks, awaitsRow: true } };
}

/** The render after the window's last row, with each loop in the round that Smithers had it in. */
export function renderWithRounds(request: RenderRequest, fold: MachineFolder, renderOnce: RenderOnce): Render {
  const { window, before, iterations } = request;
  if (iterations) return renderOnce(() => storedIterations(iterations), fold).render;

  // Finding the rounds takes a look at the rows, which a workflow without loops is spared.
  let known: LoopRounds | undefined;
  function given(): LoopRounds {
    known ??= roundsAt(request);
    return known;
  }
  const snapshots = new Map<string, AnyMachineSnapshot>();
  const foldAndKeep: MachineFolder = (declaration) => {
    const snapshot = fold(declaration);
    snapshots.set(declaration.id, snapshot);
    return snapshot;
  };
  const { render, loops } = renderOnce(
    () => given().iterationsAfter(window.lastOf(window.scope.log.rows)),
    foldAndKeep,
  );
  const hasMetLoops = loops.length > 0 || known !== undefined || (before !== undefined && carriedBy.has(before));
  if (!hasMetLoops) return render;

  const {
    render: shown,
    rounds,
    laterRounds,
  } = afterFirst(request, { render, loops, snapshots }, given(), fold, renderOnce);
  const taskIds = new Set(render.tasks.map(({ id }) => id));
  carriedBy.set(shown, { upTo: window.upTo, taskIds, rounds, laterRounds });
  return shown;
}
