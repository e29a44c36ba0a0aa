import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { CodeDrift, RunRecord } from "../../../shared/runs/run.ts";

function sha256(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}

/** Smithers hashes the entry's text, and the absolute paths and texts of its relative imports. */
export async function codeDrift(
  root: string,
  { run, recorded }: RunRecord,
  importGraph: (file: string) => Promise<string[]>,
): Promise<CodeDrift> {
  if (!recorded?.entryHash || run.workflow === null) return "unknown";
  const files = await importGraph(run.workflow);
  const hashes = files.map((file) => sha256(readFileSync(join(root, file))));
  if (hashes[0] !== recorded.entryHash) return "entry";
  if (files.length === 1) return "same";
  const { graphHash, root: recordedRoot } = recorded;
  if (!graphHash || !recordedRoot) return "unknown";
  const parts = files.map((file, index) => `${posix.join(recordedRoot, file)}:${hashes[index]}`);
  return sha256(parts.sort().join("|")) === graphHash ? "same" : "imports";
}
