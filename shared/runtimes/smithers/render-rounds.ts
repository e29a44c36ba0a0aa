import type { AnyMachineSnapshot } from "xstate";
import type { MachineFolder, Render } from "../../replay/render.ts";
import type { RenderRequest } from "../../replay/runtime.ts";
import { bareId } from "../../runs/node-id.ts";
import type { Row } from "../../runs/row.ts";
import { RowWindow } from "../../runs/row-window.ts";
import { hasEnded } from "../../runs/run.ts";
import { type Iterations, LoopRounds, storedIterations } from "./loop-rounds.ts";
import { wasRunByEngine } from "./record.ts";
import type { RenderPass } from "./render-pass.ts";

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

/**
 * Gives the first render after the last row. Where that row completes a round, Smithers renders once more without a
 * new row. A run that ends there is shown as that second render left it.
 */
export function renderWithRounds(request: RenderRequest, fold: MachineFolder, renderOnce: RenderOnce): Render {
  const { window, reads, record, before, end, iterations } = request;
  if (iterations) return renderOnce(() => storedIterations(iterations), fold).render;

  let known: LoopRounds | undefined;
  const given = (): LoopRounds => {
    known ??= roundsAt(request);
    return known;
  };
  const snapshots = new Map<string, AnyMachineSnapshot>();
  const { render, loops } = renderOnce(
    () => given().iterationsAfter(window.lastOf(window.scope.log.rows)),
    (declaration) => {
      snapshots.set(declaration.id, fold(declaration));
      return snapshots.get(declaration.id) as AnyMachineSnapshot;
    },
  );
  // Finding the rounds takes a look at the rows, which a workflow without loops is spared.
  const hasMetLoops = loops.length > 0 || known !== undefined || (before !== undefined && carriedBy.has(before));
  if (!hasMetLoops) return render;
  if (render.error !== undefined) return carry(render, given(), given());
  // Only a render at each round can tell which of several loops wrote a row.
  if (render.readsIterations && loops.length > 1) reads.decide();
  const rounds = given().withLoops(loops, window);
  // A run that ends with a loop's `until` is rendered once more too.
  const mayBeOver = end !== undefined && loops.length > 1 && hasEnded(record.run) && loops.some(({ ends }) => ends);
  const next = rounds.afterCompleteRounds(window) ?? (mayBeOver ? rounds : undefined);
  if (!next || !render.readsIterations) return carry(render, rounds, next ?? rounds);

  const showsNextStates = end && (end.iterations ? rounds.isBehind(end.iterations) : wasRunByEngine(record));
  const foldAsBefore: MachineFolder = (declaration) => snapshots.get(declaration.id) ?? fold(declaration);
  const second = renderOnce(() => next.iterationsAfter(undefined), showsNextStates ? fold : foldAsBefore);
  const laterRounds = next.withLoops(second.loops, window);
  if (showsNextStates) return carry({ ...second.render, awaitsRow: true }, rounds, laterRounds);
  const showsNextTasks = end && second.render.error === undefined;
  const shown = showsNextTasks ? { ...render, tasks: second.render.tasks, awaitsRow: true } : render;
  return carry(shown, rounds, laterRounds);

  function carry(result: Render, seen: LoopRounds, later: LoopRounds): Render {
    const taskIds = new Set(render.tasks.map(({ id }) => id));
    carriedBy.set(result, { upTo: window.upTo, taskIds, rounds: seen, laterRounds: later });
    return result;
  }
}
