import { approvalPrompt, type RecordedPrompt } from "../../../../shared/runs/transcript.ts";
import type { DatabaseReader } from "../reader.ts";
import { objectOf, parseOrNull, textOf } from "../recorded-json.ts";

/** Of one run's prompts together. */
const MOST_CHARACTERS = 32_000_000;
const ATTEMPTS_AT_ONCE = 200;

type PromptCells = [id: string, iteration: number, startedAt: number, text: string | null];

/** What each attempt of an agent was asked, and each person, in the order in which they began. */
export async function readPrompts(reader: DatabaseReader, run: string): Promise<RecordedPrompt[]> {
  const prompts: RecordedPrompt[] = [];
  let characters = 0;
  function add([id, iteration, startedAt]: PromptCells, text: string | null): void {
    if (text === null) return;
    characters += text.length;
    prompts.push({ id, iteration, startedAt, text: characters > MOST_CHARACTERS ? null : text });
  }

  for (let skipped = 0, isFull = true; isFull; skipped += ATTEMPTS_AT_ONCE) {
    const attempts = await reader.optional<PromptCells>(
      `select node_id, iteration, started_at_ms, meta_json from _smithers_attempts where run_id = $1
       order by node_id, iteration, attempt limit ${ATTEMPTS_AT_ONCE} offset ${skipped}`,
      run,
    );
    // The meta has the prompt as the workflow wrote it, without what Smithers adds for the agent.
    for (const cells of attempts) add(cells, textOf(objectOf(parseOrNull(cells[3])).prompt));
    isFull = attempts.length === ATTEMPTS_AT_ONCE;
  }
  const sql = "select node_id, iteration, requested_at_ms, prompt from _smithers_human_requests where run_id = $1";
  for (const cells of await reader.optional<PromptCells>(sql, run)) add(cells, cells[3]);
  // A question is also stored as an approval, and a decision clears the time of the request.
  const approvals = await reader.optional<PromptCells>(
    `select node_id, iteration, coalesce(requested_at_ms, decided_at_ms), request_json from _smithers_approvals
     where run_id = $1 and node_id not in (select node_id from _smithers_human_requests where run_id = $1)`,
    run,
  );
  for (const cells of approvals) {
    const request = objectOf(parseOrNull(cells[3]));
    // The gate before a task has only that task's label.
    if (request.mode !== "gate" && typeof request.title === "string") add(cells, approvalPrompt(request));
  }
  return prompts.sort((a, b) => a.startedAt - b.startedAt);
}
