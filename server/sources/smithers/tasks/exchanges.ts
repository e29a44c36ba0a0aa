import {
  type AttemptAddress,
  clip,
  type Exchange,
  matchesIn,
  type TextMatch,
} from "../../../../shared/runs/transcript.ts";
import type { DatabaseReader } from "../reader.ts";
import { objectOf, parseOrNull, textOf } from "../recorded-json.ts";

const MOST_MATCHES = 200;

/** The cells of one attempt, or undefined where there is none. */
export async function readAttemptCells<Cells extends unknown[]>(
  reader: DatabaseReader,
  { run, id, iteration, attempt }: AttemptAddress,
  columns: string,
): Promise<Cells | undefined> {
  const [cells] = await reader.optional<Cells>(
    `select ${columns} from _smithers_attempts where run_id = $1 and node_id = $2 and iteration = $3 and attempt = $4`,
    run,
    id,
    iteration,
    attempt,
  );
  return cells;
}

async function readPersonsAnswer(
  reader: DatabaseReader,
  { run, id, iteration }: AttemptAddress,
): Promise<(string | null)[]> {
  const [cells = []] = await reader.optional<(string | null)[]>(
    "select prompt, response_json from _smithers_human_requests where run_id = $1 and node_id = $2 and iteration = $3",
    run,
    id,
    iteration,
  );
  return cells;
}

export async function readExchange(
  reader: DatabaseReader,
  address: AttemptAddress,
  most: number,
): Promise<Exchange | null> {
  const cells = await readAttemptCells<(string | null)[]>(reader, address, "meta_json, response_text, error_json");
  if (!cells) return null;
  const [metaJson, responseText, errorJson] = cells;
  const meta = objectOf(parseOrNull(metaJson));
  const [question = null, answer = null] = meta.needsApproval ? await readPersonsAnswer(reader, address) : [];
  const prompt = textOf(meta.prompt) ?? question;
  const response = responseText ?? answer;
  return {
    prompt: prompt === null ? null : clip(prompt, most),
    response: response === null ? null : clip(response, most),
    model: textOf(meta.agentModel),
    stack: textOf(objectOf(parseOrNull(errorJson)).stack),
  };
}

/** Takes one attempt at a time, so that a run's texts are never all in memory. A task's latest match is the one given. */
export async function findMatches(reader: DatabaseReader, run: string, wanted: string): Promise<TextMatch[]> {
  const attempts = await reader.optional<[string, number, number]>(
    "select node_id, iteration, attempt from _smithers_attempts where run_id = $1 order by started_at_ms, node_id",
    run,
  );
  const matches = new Map<string, TextMatch>();
  for (const [id, iteration, attempt] of attempts) {
    if (matches.size >= MOST_MATCHES) break;
    const address = { run, id, iteration, attempt };
    const exchange = await readExchange(reader, address, Number.MAX_SAFE_INTEGER);
    for (const [key, match] of exchange ? matchesIn(address, exchange, wanted) : []) matches.set(key, match);
  }
  return [...matches.values()];
}
