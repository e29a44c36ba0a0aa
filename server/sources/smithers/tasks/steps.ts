import type { AgentStep, AttemptAddress, StepPage } from "../../../../shared/runs/transcript.ts";
import type { Container } from "../../../../shared/values/entries.ts";
import type { DatabaseReader } from "../reader.ts";
import { objectOf, parseOrNull, recordedError, textOf } from "../recorded-json.ts";
import { actionPart, clipOrNull, outputPart } from "./agent-events.ts";
import { readAttemptCells } from "./exchanges.ts";

const EVENTS_PER_PAGE = 500;
const BYTES_PER_PAGE = 2 * 2 ** 20;

// Events outlive a rewind, and the next attempt takes the number of the one that was deleted. The time tells them apart.
const IS_STEP_EVENT = `run_id = $1 and seq >= $2 and timestamp_ms >= $3
  and type in ('NodeOutput', 'AgentEvent', 'ToolCallStarted') and payload_json like $4 escape '!'`;

/** Narrows the events down to those that name the attempt, as each does near its start or in its correlation. */
function patternOf({ id, iteration, attempt }: AttemptAddress): string {
  const fields = JSON.stringify({ nodeId: id, iteration, attempt }).slice(1, -1);
  return `%${fields.replace(/[%_!]/g, "!$&")}%`;
}

/** A call of one of Smithers' own tools. An event marks its start, and a table has the rest. */
async function toolCallPart(
  reader: DatabaseReader,
  { run, id, iteration, attempt }: AttemptAddress,
  { seq, toolName }: Container,
  at: number,
  most: number,
): Promise<AgentStep | undefined> {
  const [call] = await reader.optional<[string | null, string | null, string | null, number | null]>(
    `select input_json, output_json, error_json, finished_at_ms from _smithers_tool_calls
     where run_id = $1 and node_id = $2 and iteration = $3 and attempt = $4 and seq = $5`,
    run,
    id,
    iteration,
    attempt,
    Number(seq) || 0,
  );
  if (!call) return undefined;
  const [input, output, errorJson, finishedAt] = call;
  const error = recordedError(errorJson);
  const hasEnded = finishedAt !== null;
  return {
    kind: "tool",
    at,
    id: `tool call ${seq}`,
    name: String(toolName),
    input: clipOrNull(input, most),
    result: hasEnded ? clipOrNull(error?.message ?? textOf(parseOrNull(output)) ?? output, most) : null,
    ok: hasEnded ? error === null : null,
  };
}

/** One page of what an attempt said and called. The cursor is the seq of an event. */
export async function readSteps(
  reader: DatabaseReader,
  address: AttemptAddress,
  cursor: number,
  most: number,
): Promise<StepPage> {
  const [startedAt] = (await readAttemptCells<[number]>(reader, address, "started_at_ms")) ?? [];
  if (startedAt === undefined) return { parts: [], cursor, more: false };
  const values = [address.run, cursor, startedAt, patternOf(address)];
  const sizes = await reader.optional<[number, number]>(
    `select seq, octet_length(payload_json) from _smithers_events where ${IS_STEP_EVENT}
     order by seq limit ${EVENTS_PER_PAGE + 1}`,
    ...values,
  );
  let count = 0;
  for (let bytes = 0; count < Math.min(sizes.length, EVENTS_PER_PAGE) && bytes < BYTES_PER_PAGE; count++) {
    bytes += sizes[count][1];
  }
  if (count === 0) return { parts: [], cursor, more: false };

  const [lastSeq] = sizes[count - 1];
  const events = await reader.query<[string, number, string]>(
    `select type, timestamp_ms, payload_json from _smithers_events where ${IS_STEP_EVENT} and seq <= $5 order by seq`,
    ...values,
    lastSeq,
  );
  const parts: AgentStep[] = [];
  for (const [type, at, json] of events) {
    const payload = objectOf(parseOrNull(json));
    const { nodeId, iteration, attempt } = payload;
    if (nodeId !== address.id || iteration !== address.iteration || attempt !== address.attempt) continue;
    let part: AgentStep | undefined;
    if (type === "NodeOutput") part = outputPart(payload, at, most);
    else if (type === "AgentEvent") part = actionPart(payload, at, most);
    else part = await toolCallPart(reader, address, payload, at, most);
    if (part) parts.push(part);
  }
  return { parts, cursor: lastSeq + 1, more: count < sizes.length };
}
