import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { isSimulated as isSimulatedIn } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import type { Edit } from "../../../shared/runs/what-if.ts";
import { post, useProject } from "../../state/project.ts";
import { go, shift } from "../../state/route.ts";
import type { RunSession } from "../../state/run-session.ts";
import { queries } from "../../state/worker/queries.ts";

/** A simulation, or a branch of one. */
export function isSimulated(run: Run): boolean {
  const { byId } = useProject.getState();
  return isSimulatedIn(run, (id) => byId.get(id));
}

/** The edit as it is to be stored. Only a simulation keeps out a row that fails: elsewhere, that is an answer. */
async function checkedEdit(run: string, edit: Edit): Promise<Edit> {
  const checked = await queries.checkEdit({ run, edit });
  const parent = useProject.getState().byId.get(run);
  if (parent && isSimulated(parent)) await queries.checkMove({ run, edit: checked });
  return checked;
}

/** Saves the edit as a branch of the run, and opens it. */
export async function branch(parent: string, edit: Edit, keepLater: boolean, machine?: string): Promise<void> {
  const checked = await checkedEdit(parent, edit);
  go({ screen: "run", run: await post<string>("what-if", { parent, edit: checked, keepLater }), machine });
}

/** Whether the edit simply carries a simulation on, and so needs no branch. */
export function carriesOn(session: RunSession, edit: Pick<Edit, "op"> & { after?: number }): boolean {
  const { view } = session.store.getState();
  return view !== undefined && isSimulated(view.run) && edit.op === "insert" && edit.after === (view.seqs.at(-1) ?? -1);
}

/** The actor of a recording that an edit is about. Undefined stands for the root. */
function actorOf({ system, seqs }: RunView, edit: Edit): string | undefined {
  if (edit.op === "insert") return edit.row.kind === "signal" ? edit.row.actor : undefined;
  return edit.op === "input" ? undefined : system?.actors[system.receivers[seqs.indexOf(edit.seq)]]?.address;
}

export async function apply(session: RunSession, edit: Edit, keepLater: boolean): Promise<void> {
  const { run, playhead, store } = session;
  const { view } = store.getState();
  const machine = view?.system ? actorOf(view, edit) : playhead.machine;
  if (!carriesOn(session, edit)) return branch(run, edit, keepLater, machine ?? undefined);
  const checked = await checkedEdit(run, edit);
  if (checked.op === "insert") await post("append", { run, row: checked.row });
  shift({ at: undefined });
  session.sync();
}
