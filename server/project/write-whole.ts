import { createWriteStream, existsSync, renameSync, rmSync, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../../shared/values/error.ts";

/** The file appears whole or not at all. One that is replaced keeps its permissions. */
export async function writeWhole(path: string, content: Iterable<string | Buffer>): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    await pipeline(content, createWriteStream(draft, { mode: existsSync(path) ? statSync(path).mode : undefined }));
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new Error(messageOf(error).replaceAll(draft, path));
  }
}
