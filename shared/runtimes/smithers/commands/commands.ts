import { isEdited } from "../../../analysis/why/edit.ts";
import type { Replay } from "../../../replay/replay.ts";
import type { RunAccess, RunCommands } from "../../../replay/runtime.ts";
import type { Run } from "../../../runs/run.ts";
import type { RunSite } from "../../../runs/run-site.ts";
import type { NodeKey } from "../../../runs/standing.ts";
import { code, type Sentence, say } from "../../../values/sentence.ts";
import type { CommandTarget } from "./plan.ts";
import { goBack, recipes } from "./recipes.ts";
import { refusal } from "./rehearse-plan.ts";
import { suggestRemedy } from "./remedies.ts";

/** A subflow is resumed through its outermost parent. Undefined where a parent no longer mounts it. */
async function rootOf(run: Run, { reader }: RunAccess): Promise<{ root: Run; rootTask?: NodeKey } | undefined> {
  let root = run;
  let rootTask: NodeKey | undefined;
  while (root.origin === "subflow" && root.parent) {
    const { id } = root;
    const parent = await reader.record(root.parent.runId).catch(() => undefined);
    rootTask = parent?.run.standing?.tasks.find(({ subflow, isMounted }) => isMounted && subflow?.runId === id);
    if (!parent || !rootTask) return undefined;
    root = parent.run;
  }
  return { root, rootTask };
}

function caveatOf({ move }: RunSite): Sentence | undefined {
  if (move?.kind === "elsewhere")
    return say`Smithers resumes this run only where it was started, in ${code(move.from)}.`;
  if (move?.kind !== "moved") return undefined;
  return say`The project has moved from ${code(move.from)}, and Smithers resumes a run only where it was started.`;
}

function noCommands(reason: Sentence): RunCommands {
  return {
    caveat: undefined,
    suggest: async () => refusal("No command", reason),
    recipes: async () => [refusal("No command", reason)],
    goBack: async () => refusal("No command", reason),
  };
}

export async function smithersCommands(replay: Replay, access: RunAccess): Promise<RunCommands> {
  if (replay.problem || !replay.program.workflow) {
    return noCommands(say`A command can't be rehearsed until the workflow loads.`);
  }
  const found = await rootOf(replay.record.run, access);
  if (!found) return noCommands(say`A subflow runs only as a task of its parent, which no longer has this one.`);
  const { root, rootTask } = found;
  const site = await access.reader.site(root.id);
  if (!site) return noCommands(say`The run is not in Smithers' store.`);
  const rootReplay = rootTask ? await access.replay(root.id) : replay;
  const edited = await isEdited(rootReplay ?? replay, access);
  const target: CommandTarget = { replay, access, site, root, rootTask, isEdited: edited };
  return {
    caveat: caveatOf(site),
    suggest: (remedy, facts) => suggestRemedy(target, remedy, facts),
    recipes: (seq, change) => recipes(target, seq, change),
    goBack: (way, seq, frameNo) => goBack(target, way, seq, frameNo),
  };
}
