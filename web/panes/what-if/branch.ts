import type { Run } from "../../../shared/runs/run.ts";
import type { Edit } from "../../../shared/runs/what-if.ts";
import { post, useProject } from "../../state/project.ts";
import { go, shift } from "../../state/route.ts";
import type { RunSession } from "../../state/run-session.ts";
import { queries } from "../../state/worker/queries.ts";

/** A simulation, or a branch of one. */
export function isSimulated(run: Run): boolean {
  const { byId } = useProject.getState();
  const seen = new Set<Run>();
  for (let each: Run | undefined = run; each && !seen.has(each); each = byId.get(each.parent?.runId ?? "")) {
    if (each.origin === "simulation") return true;
    seen.add(each);
  }
  return false;
}

/** Saves the edit as a branch of the run, and opens it. */
export async function branch(parent: string, edit: Edit, keepLater: boolean, machine?: string): Promise<void> {
  const run = await post<string>("what-if", {
    parent,
    edit: await queries.checkEdit({ run: parent, edit }),
    keepLater,
  });
  go({ screen: "run", run, machine });
}

/** Whether the edit simply carries a simulation on, and so needs no branch. */
export function carriesOn(session: RunSession, edit: Pick<Edit, "op"> & { after?: number }): boolean {
  const { view } = session.store.getState();
  return view !== undefined && isSimulated(view.run) && edit.op === "insert" && edit.after === (view.seqs.at(-1) ?? -1);
}

export async function apply(session: RunSession, edit: Edit, keepLater: boolean): Promise<void> {
  if (!carriesOn(session, edit)) return branch(session.run, edit, keepLater, session.playhead.machine ?? undefined);
  const { row } = (await queries.checkEdit({ run: session.run, edit })) as Edit & { op: "insert" };
  await post("append", { run: session.run, row });
  shift({ at: undefined });
  session.sync();
}
