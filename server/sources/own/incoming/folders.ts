// Beside the store, `incoming/` has a folder for each sender of recordings that is still being heard. Its name tells
// which processes it depends on, so that whoever finds them gone can finish its work.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { codeOf } from "../../../../shared/values/error.ts";
import { hashText } from "../../../../shared/values/hash.ts";
import { createStoreFile } from "../store-files.ts";

export interface SenderName {
  /** The process that puts the messages in the store. */
  receiver: number;
  /** The process that makes them; for a page, the receiver. */
  sender: number;
  thread: number;
}

export interface SenderFolder extends SenderName {
  path: string;
}

/** The ids of the runs that the sender has opened, one to a line. */
export const RUNS_FILE = "runs";
/** Its presence says that the sender was a thread, and has stopped. */
export const STOPPED_FILE = "stopped";

/** Process ids mean nothing on another computer, or in a container, that shares the project's folder. */
const thisHost = (): string => hashText(hostname()).toString(36);

const incomingOf = (storeFile: string): string => join(dirname(storeFile), "incoming");

export function makeSenderFolder(storeFile: string, { receiver, sender, thread }: SenderName): string {
  // Closing a file drops the locks that this process has on it, so one that exists is left alone.
  if (!existsSync(storeFile)) createStoreFile(storeFile);
  mkdirSync(incomingOf(storeFile), { recursive: true, mode: 0o700 });
  return mkdtempSync(join(incomingOf(storeFile), `${thisHost()}.${receiver}.${sender}.${thread}.`));
}

export function senderFolders(storeFile: string): SenderFolder[] {
  const incoming = incomingOf(storeFile);
  if (!existsSync(incoming)) return [];
  return readdirSync(incoming).flatMap((name) => {
    const [host, ...numbers] = name.split(".");
    const [receiver, sender, thread] = numbers.map(Number);
    return host === thisHost() ? [{ path: join(incoming, name), receiver, sender, thread }] : [];
  });
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A process that has died can be signalled until it is reaped, which in a container may be never.
    return process.platform !== "linux" || !/\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

export function hasSenderGone({ path, sender }: SenderFolder): boolean {
  return !isAlive(sender) || existsSync(join(path, STOPPED_FILE));
}
