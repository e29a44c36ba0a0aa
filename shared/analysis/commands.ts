import type { NewRow } from "../rows/row.ts";
import type { Frame, Run } from "../rows/run.ts";
import type { Edit } from "../rows/what-if.ts";

// Commands for the user to run. Foldback never runs one.

/** One word for a POSIX shell. */
function quote(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  if (!/\p{Cc}/u.test(word)) return `'${word.replaceAll("'", `'\\''`)}'`;
  // Control characters are spelled out, so that the command can be shown and pasted as it is.
  const octal = (text: string): string =>
    Array.from(new TextEncoder().encode(text), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return `$'${word.replace(/[\p{Cc}'\\]/gu, octal)}'`;
}

function smithers(...words: (string | false | null)[]): string {
  return ["smithers", ...words.filter((word) => typeof word === "string").map(quote)].join(" ");
}

export function resumeCommand({ workflow }: Run, id: string, force = false): string {
  return smithers("up", workflow ?? "WORKFLOW", "--run-id", id, "--resume", "true", force && "--force");
}

/** Undefined for a row that only a task can write. */
export function deliverCommand(id: string, row: NewRow, approval: boolean): string | undefined {
  if (row.kind === "signal") {
    const { signalName, correlationId, payload } = row;
    const data = JSON.stringify(payload ?? null);
    return smithers("signal", id, signalName, "--data", data, correlationId !== null && "--correlation", correlationId);
  }
  if (!approval) return undefined;
  const verb = (row.payload as { approved?: unknown })?.approved === false ? "deny" : "approve";
  const iteration = row.iteration > 0 ? ["--iteration", String(row.iteration)] : [];
  return smithers(verb, id, "--node", row.nodeId, ...iteration);
}

export interface Recipe {
  title: string;
  lines: string[];
}

const FORK_ID = "FORK_ID";

/** The last frame that holds no row past `seq`. Smithers can go back only to a frame. */
function frameUpTo(frames: Frame[], seq: number): Frame | undefined {
  return frames.findLast(({ horizon }) => horizon !== null && horizon <= seq);
}

/** How to go back to `seq` in Smithers and, given an edit that it can make too, how to go on from there. */
export function recipes(
  run: Run,
  frames: Frame[],
  seq: number,
  change?: { edit: Edit; approval: boolean; nodeId?: string },
): Recipe[] {
  const frame = frameUpTo(frames, seq);
  if (run.store !== "smithers" || !frame) return [];
  const number = String(frame.frameNo);
  const place = frame.horizon === seq ? `frame ${number}` : `frame ${number}, the nearest before this row`;
  const fork = (...more: string[]): string =>
    smithers("fork", run.workflow ?? "WORKFLOW", "--run-id", run.id, "--frame", number, ...more);
  const rewind = smithers("rewind", run.id, number, "--yes");
  const forkTitle = `Fork at ${place}${change ? `. Put the id that it prints for ${FORK_ID}` : ""}`;
  const rewindTitle = `Rewind to ${place}. This deletes the later rows`;
  if (!change) {
    return [
      { title: forkTitle, lines: [fork()] },
      { title: rewindTitle, lines: [rewind] },
    ];
  }
  const { edit, approval, nodeId } = change;
  const resume = resumeCommand(run, FORK_ID);
  if (edit.op === "input") return [{ title: forkTitle, lines: [fork("--input", JSON.stringify(edit.input)), resume] }];
  if (edit.op === "drop" && nodeId) return [{ title: forkTitle, lines: [fork("--reset-node", nodeId), resume] }];
  const deliver = edit.op === "insert" ? deliverCommand(FORK_ID, edit.row, approval) : undefined;
  if (edit.op !== "insert" || !deliver) return [];
  // A fork asks for an approval only once it is resumed, and a rewound gate repeats its old answer without asking.
  if (approval) return [{ title: forkTitle, lines: [fork(), resume, deliver, resume] }];
  const inPlace = [rewind, deliverCommand(run.id, edit.row, false) as string, resumeCommand(run, run.id, true)];
  return [
    { title: forkTitle, lines: [fork(), deliver, resume] },
    { title: rewindTitle, lines: inPlace },
  ];
}
