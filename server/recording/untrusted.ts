import type { RecordingMessage } from "../../shared/machine/recording.ts";
import type { Refusal } from "../../shared/machine/recording-post.ts";
import { messageOf } from "../../shared/values/error.ts";
import type { Intake } from "../sources/own/incoming/intake.ts";
import { RECORDING_MESSAGE } from "../sources/own/recording-schema.ts";
import { parseInput } from "../sources/parse-input.ts";

function refuse(problem: string): never {
  throw new Error(problem);
}

/** Stores what a page sent. A run ends at its first malformed message, and the others are stored all the same. */
export function receiveUntrusted(
  intake: Intake,
  sent: unknown[],
  complete = (message: RecordingMessage): RecordingMessage => message,
): Refusal[] {
  const messages: RecordingMessage[] = [];
  const malformed = new Map<string | null, Refusal>();
  for (const each of sent) {
    const named: unknown = Object(each).run;
    const run = typeof named === "string" ? named : null;
    if (malformed.has(run)) continue;
    try {
      messages.push(complete(parseInput(RECORDING_MESSAGE, each, refuse)));
    } catch (error) {
      malformed.set(run, { run, message: `A message is malformed: ${messageOf(error)}.` });
    }
  }
  const refusals = intake.receive(messages);
  intake.end([...malformed.keys()].filter((run) => run !== null));
  return [...refusals, ...malformed.values()];
}
