import type { LoadedFile } from "../../replay/loaded-file.ts";
import type { Replay } from "../../replay/replay.ts";
import type { CodeDrift } from "../../runs/run.ts";
import type { RunReader } from "../../runs/run-reader.ts";
import { remembered } from "../../values/groups.ts";
import { listOf, textOf } from "../../values/sentence.ts";

/** A list's runs mostly share their hashes. A file is loaded again when it changes, so this can't go stale. */
const drifts = new WeakMap<LoadedFile, Map<string, Promise<CodeDrift>>>();

/** How the code compares with that with which the run last started. */
export async function driftOf({ file, record }: Replay, reader: RunReader): Promise<CodeDrift> {
  if (!record.recorded?.entryHash) return "unknown";
  // A file that doesn't load may not be there to hash.
  if (!file) return reader.drift(record.run.id).catch(() => "unknown");
  const known = remembered(drifts, file, () => new Map());
  return remembered(known, JSON.stringify(record.recorded), () => reader.drift(record.run.id));
}

export function isEdit(drift: CodeDrift): boolean {
  return drift === "entry" || drift === "imports";
}

export function likelyCause({ file, record }: Replay, drift: CodeDrift): string {
  const { env = [], inertCalls = [], missing = [] } = file?.host.surroundings() ?? {};
  const causes = [
    drift === "entry" && `${record.run.workflow} has changed since the run (its hash differs)`,
    drift === "imports" && `a file that ${record.run.workflow} imports has changed since the run (its hash differs)`,
    env.length > 0 && `the workflow reads ${textOf(listOf(env))} from the environment (try --env)`,
    inertCalls.length + missing.length > 0 &&
      `${textOf(listOf([...inertCalls, ...missing], "and", 3))} gave inert values`,
  ].filter((cause) => typeof cause === "string");
  if (causes.length > 0) return `Likely cause: ${causes.join("; or ")}.`;
  return "No change to its files was found, so look for a package, a data file or the clock that it reads.";
}
