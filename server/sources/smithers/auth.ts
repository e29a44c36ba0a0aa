import type { Run } from "../../../shared/runs/run.ts";
import { type Container, isPlain } from "../../../shared/values/entries.ts";
import type { DatabaseReader } from "./reader.ts";

/** A resume keeps only these four fields of a run's `auth`, and none of it unless all four are there. */
function authAfterResume({ triggeredBy, scopes, role, createdAt }: Container): Container | undefined {
  const hasTexts = [triggeredBy, role, createdAt].every((value) => typeof value === "string");
  if (!hasTexts || !Array.isArray(scopes)) return undefined;
  return { triggeredBy, scopes: scopes.filter((scope) => typeof scope === "string"), role, createdAt };
}

/** A branch is started by resuming it. */
async function wasResumed(reader: DatabaseReader, run: Run): Promise<boolean> {
  if (run.origin !== "run" && run.origin !== "subflow") return true;
  const sql = "select 1 from _smithers_events where run_id = $1 and type = 'RunStarted' limit 2";
  return (await reader.optional(sql, run.id)).length > 1;
}

/** `ctx.auth` in the run's latest process, given the `auth` in its config. */
export async function readAuth(reader: DatabaseReader, run: Run, recorded: unknown): Promise<Container | undefined> {
  if (!isPlain(recorded)) return undefined;
  const kept = authAfterResume(recorded);
  if (run.awaitsResume) return kept;
  // A process records the auth that it has, but one that has none leaves the old one standing.
  const wasDropped = kept === undefined && (await wasResumed(reader, run));
  return wasDropped ? undefined : recorded;
}
