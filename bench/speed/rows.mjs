import { createHash } from "node:crypto";

const COMMANDS = ["REVISE", "SHIP", "SHIP", "REVISE", "RESUME", "RESUME", "SHIP", "PAUSE"];

export const timeOf = (seq) => 1_790_000_000_000 + seq * 250;

/** Seeded rows for the benchmark's machine: half outputs, half signals. `bytes` pads each output. */
export function* rowsOf(seed, count, bytes = 0) {
  let noise;
  for (let seq = 0; seq < count; seq++) {
    if (seq % 16 === 0) noise = createHash("sha256").update(`${seed} ${seq}`).digest();
    const [kind, pick] = noise.subarray(2 * (seq % 16));
    if (kind % 2 === 0) {
      const payload = { score: pick % 10, notes: `note ${seq} `.padEnd(bytes, "lorem ipsum ") };
      yield { seq, nodeId: `score-${seq}`, iteration: 0, payload };
    } else {
      const payload = { type: COMMANDS[pick % COMMANDS.length], by: `user-${pick % 5}` };
      yield { seq, signalName: "command", correlationId: null, receivedAtMs: timeOf(seq), payload };
    }
  }
}

const WORDS = "the draft was read and sent back with a note on each of its weaker claims".split(" ");

/** Seeded words, in lines of about twelve. */
export function proseOf(bytes) {
  const noise = createHash("shake256", { outputLength: bytes }).digest();
  let text = "";
  for (let index = 0; text.length < bytes; index += 2) {
    text += WORDS[noise[index] % WORDS.length] + (noise[index + 1] % 12 === 0 ? "\n" : " ");
  }
  return text;
}
