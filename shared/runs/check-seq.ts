import { FoldbackError } from "../values/error.ts";

/** Refuses a seq that can't be the last row kept of a run whose last row is `top`. */
export function checkSeq(name: string, seq: unknown, top: number): asserts seq is number {
  if (typeof seq === "number" && Number.isInteger(seq) && seq >= -1 && seq <= top) return;
  const given = typeof seq === "string" ? JSON.stringify(seq) : seq;
  throw new FoldbackError(
    "SEQ_INVALID",
    `${name} must be a whole number from -1 (before any row) to ${top} (the run's last row), and is ${given}.`,
  );
}
