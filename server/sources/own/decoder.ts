import type { RowDecoder } from "../../../shared/runs/row-decoder.ts";
import type { RunRecord } from "../../../shared/runs/run.ts";
import { EventDecoder } from "../../../shared/runtimes/actors/decoder.ts";
import { SmithersDecoder } from "../../../shared/runtimes/smithers/decoder.ts";

/** Reads a run of our own store without its code. Besides plain JSON, it may hold rows that were copied from Smithers. */
export function decoderOf(record: RunRecord): RowDecoder {
  return record.run.holdsEvents ? new EventDecoder(record) : new SmithersDecoder(record);
}
