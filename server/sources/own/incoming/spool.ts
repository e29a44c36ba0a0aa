// A recorded program appends its messages to numbered files of JSON lines, and another process stores them. A line is
// safe from a kill once it is written, and the program needs no timer, socket or native module for it.

import { closeSync, existsSync, openSync, readdirSync, rmSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { RecordingMessage } from "../../../../shared/machine/recording.ts";
import { readBytes } from "../../read-bytes.ts";

/** A warning is for the person who ran the program. */
export type SpoolLine = RecordingMessage | { kind: "warning"; text: string };

/** A file is deleted once it is read and the next has begun, so a long recording takes little room here. */
const FILE_BYTES = 4 * 1024 * 1024;
/** More would outlive the cheap collections of garbage. */
const LINES_AT_ONCE = 1000;
const NEWLINE = 10;

const spoolFile = (folder: string, number: number): string => join(folder, `${number}.jsonl`);

export class SpoolWriter {
  private number = 0;
  private bytes = 0;
  private descriptor: number;

  constructor(private readonly folder: string) {
    this.descriptor = openSync(spoolFile(folder, 0), "a");
  }

  write(line: SpoolLine): void {
    if (this.bytes >= FILE_BYTES) {
      const full = this.descriptor;
      this.descriptor = openSync(spoolFile(this.folder, this.number + 1), "a");
      this.number++;
      this.bytes = 0;
      closeSync(full);
    }
    const text = `${JSON.stringify(line)}\n`;
    const size = Buffer.byteLength(text);
    let done = writeSync(this.descriptor, text);
    while (done < size) done += writeSync(this.descriptor, Buffer.from(text), done);
    this.bytes += size;
  }
}

export class SpoolReader {
  private number: number;
  private offset = 0;

  constructor(private readonly folder: string) {
    const numbers = readdirSync(folder).map((name) => Number.parseInt(name, 10));
    this.number = numbers.filter(Number.isInteger).sort((a, b) => a - b)[0] ?? 0;
  }

  /** Hands over the new whole lines of one file, and again next time if `take` throws. True if another file waits. */
  readSome(take: (lines: SpoolLine[]) => void): boolean {
    const file = spoolFile(this.folder, this.number);
    if (!existsSync(file)) return false;
    const isComplete = existsSync(spoolFile(this.folder, this.number + 1));
    const bytes = readBytes(file, this.offset, statSync(file).size - this.offset);
    const end = bytes.lastIndexOf(NEWLINE) + 1;
    const texts = bytes.toString("utf8", 0, end).split("\n").slice(0, -1);
    for (let start = 0; start < texts.length; start += LINES_AT_ONCE) {
      take(texts.slice(start, start + LINES_AT_ONCE).map((text) => JSON.parse(text)));
    }
    this.offset += end;
    if (!isComplete) return false;
    rmSync(file);
    this.number++;
    this.offset = 0;
    return true;
  }
}
