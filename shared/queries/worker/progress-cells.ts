// A supervisor reads its worker's progress from a few cells of shared memory. Where a browser has no shared memory, the
// worker posts copies of its cells instead. A copy for every change is slow, so a worker starts by posting only when
// it is idle. One that falls silent is replaced by one that posts every change, which shows where it hangs.
import { PROGRESS_CELLS } from "../../fold/user-code-monitor.ts";

export type ProgressChannel = "shared-memory" | "posted-when-idle" | "posted-on-change";

const POST_EVERY_MS = 250;

export function fastestChannel(): ProgressChannel {
  // A page that isn't isolated may be able to make shared memory, but not to send it.
  const isIsolated = (globalThis as { crossOriginIsolated?: boolean }).crossOriginIsolated !== false;
  return typeof SharedArrayBuffer === "function" && isIsolated ? "shared-memory" : "posted-when-idle";
}

/** The supervisor's cells. */
export function createCells(channel: ProgressChannel): Int32Array {
  if (channel !== "shared-memory") return new Int32Array(PROGRESS_CELLS);
  return new Int32Array(new SharedArrayBuffer(PROGRESS_CELLS * Int32Array.BYTES_PER_ELEMENT));
}

/** The cells for a worker to write to, so that its supervisor sees them. */
export function connectCells(
  cells: Int32Array,
  channel: ProgressChannel,
  post: (cells: Int32Array) => void,
): Int32Array {
  if (channel === "posted-when-idle") setInterval(() => post(cells), POST_EVERY_MS);
  if (channel !== "posted-on-change") return cells;
  return new Proxy(cells, {
    set(_, index, value) {
      cells[Number(index)] = value;
      post(cells);
      return true;
    },
  });
}
