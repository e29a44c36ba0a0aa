import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { RecordingMessage } from "../../../../shared/machine/recording.ts";
import type { Refusal } from "../../../../shared/machine/recording-post.ts";
import { FoldbackError, messageOf } from "../../../../shared/values/error.ts";
import { addToGroup } from "../../../../shared/values/groups.ts";
import type { OwnStore } from "../store.ts";
import { makeSenderFolder, RUNS_FILE } from "./folders.ts";

/**
 * A run is stored under a hash of the id that its sender made up. That id is shown nowhere, so only the sender can
 * name the run in a message, and no message can name a run that was made in another way.
 */
function storedIdOf(sendersId: string): string {
  const digits = createHash("sha256").update(sendersId).digest("hex");
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}

/** Stores what one sender sends, and ends its runs when it has gone. */
export class Intake {
  /** Their stored ids, which the folder also has in case this process dies. */
  readonly runs: Set<string>;

  /** Without a folder, it makes one of this process when it needs one. */
  constructor(
    private readonly store: OwnStore,
    private folder?: string,
  ) {
    const file = folder && join(folder, RUNS_FILE);
    this.runs = new Set(file && existsSync(file) ? readFileSync(file, "utf8").match(/.+/g) : []);
  }

  /** A run that is refused ends there, and the others are stored all the same. Throws if the store can't be written. */
  receive(messages: RecordingMessage[]): Refusal[] {
    const byRun = new Map<string, RecordingMessage[]>();
    for (const message of messages) addToGroup(byRun, message.run, message);
    return [...byRun].flatMap(([run, ofRun]) => {
      const message = this.storeRun(storedIdOf(run), ofRun);
      if (message === undefined) return [];
      this.end([run]);
      return [{ run, message }];
    });
  }

  /** The sender is there, and takes these runs to be running. */
  resume(sendersIds: string[]): void {
    const ids = sendersIds.map(storedIdOf).filter((id) => this.store.find(id));
    for (const id of ids) this.remember(id);
    this.store.setSenderPresent(ids, true);
  }

  end(sendersIds: string[]): void {
    this.store.setSenderPresent(sendersIds.map(storedIdOf), false);
  }

  /** The sender has gone. */
  close(): void {
    this.store.setSenderPresent([...this.runs], false);
    if (this.folder) rmSync(this.folder, { recursive: true, force: true });
  }

  /** Gives the reason if they are refused. */
  private storeRun(id: string, messages: RecordingMessage[]): string | undefined {
    if (messages[0].kind === "open" || this.store.find(id)) this.remember(id);
    try {
      return this.store.record(messages.map((message) => ({ ...message, run: id })))[0]?.message;
    } catch (error) {
      if (error instanceof FoldbackError && error.code.startsWith("STORE_")) throw error;
      return `Run ${id} has a message that can't be stored: ${messageOf(error)}.`;
    }
  }

  private remember(id: string): void {
    if (this.runs.has(id)) return;
    if (!this.folder || !existsSync(this.folder)) {
      this.folder = makeSenderFolder(this.store.file, { receiver: process.pid, sender: process.pid, thread: 0 });
    }
    appendFileSync(join(this.folder, RUNS_FILE), `${id}\n`);
    this.runs.add(id);
  }
}
