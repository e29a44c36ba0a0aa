import type { Run } from "../../../shared/runs/run.ts";
import { FoldbackError } from "../../../shared/values/error.ts";
import { plural } from "../../../shared/values/preview.ts";
import { Project } from "../../project/project.ts";
import { refuse } from "../misuse.ts";
import { type CommonOptions, Session } from "../session.ts";
import { line, warn, write, writeJson } from "../terminal.ts";
import { filterOf, runTable } from "./runs.ts";

interface DeleteOptions extends CommonOptions {
  yes?: boolean;
  all?: boolean;
}

/** As `foldback runs` shortens an id. A shorter word is more likely meant as a filter. */
const SHORTEST_ID = 8;

/** Undefined unless the word is the id, the label or the start of the id of exactly one run. */
function runNamed(runs: Run[], word: string): Run | undefined {
  const fits = ({ id, label }: Run): boolean => label === word || (word.length >= SHORTEST_ID && id.startsWith(word));
  const fitting = runs.filter(fits);
  return runs.find(({ id }) => id === word) ?? (fitting.length === 1 ? fitting[0] : undefined);
}

function refuseOthers(runs: Run[]): void {
  const other = runs.find(({ hasFrames }) => hasFrames);
  if (!other) return;
  const message = `${other.id} is a run of Smithers, whose database Foldback never changes. Nothing was deleted.`;
  throw new FoldbackError("RUN_INVALID", message);
}

async function remove({ config }: Session, runs: Run[], { json }: DeleteOptions): Promise<void> {
  const ids = [...new Set(runs.map(({ id }) => id))];
  const { runSources } = new Project(config);
  runSources.own.remove(ids);
  await runSources.close();
  await (json ? writeJson({ deleted: ids }) : write(line(`Deleted ${plural(ids.length, "run")}`)));
}

async function deleteFitting(session: Session, filter: string, options: DeleteOptions): Promise<void> {
  const { listed } = await session.queries.runs({ filter, wait: filter !== "" });
  const own = listed.filter(({ run }) => !run.hasFrames);
  const others = listed.length - own.length;
  if (others > 0) warn(`Left out: ${plural(others, "run")} of Smithers, whose database Foldback never changes.`);
  if (own.length === 0) {
    const sought = filter === "" ? "" : ` is named or fits ${filter}`;
    throw new FoldbackError(
      "RUN_NOT_FOUND",
      `No run of Foldback's own store${sought || " is there"}. Nothing was deleted.`,
    );
  }
  const runs = own.map(({ run }) => run);
  if (!options.json) await write(runTable(own));
  if (options.yes) return remove(session, runs, options);
  if (options.json) await writeJson({ deleted: [], wouldDelete: runs.map(({ id }) => id) });
  warn(
    `Nothing was deleted. Add --yes to delete ${own.length === 1 ? "this run" : `these ${plural(own.length, "run")}`}.`,
  );
  process.exitCode = 1;
}

/** Where each word names one run, those are deleted. Any other words are a filter, which only lists without `yes`. */
export async function deleteCommand(words: string[], options: DeleteOptions): Promise<void> {
  const filter = filterOf(words);
  if ((filter === "") !== Boolean(options.all)) {
    refuse("Say which runs to delete: their names, a filter, or only --all.");
  }
  const session = Session.open(options);
  const all = await session.runs();
  const named = words.flatMap((word) => runNamed(all, word) ?? []);
  if (named.length === 0) return deleteFitting(session, filter, options);
  const unknown = words.find((word) => !runNamed(all, word));
  if (unknown !== undefined) {
    throw new FoldbackError(
      "RUN_NOT_FOUND",
      `"${unknown}" names no single run, as the other words do. Nothing was deleted.`,
    );
  }
  refuseOthers(named);
  await remove(session, named, options);
}
