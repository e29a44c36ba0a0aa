import { leavesNoTrace } from "../../leave-no-trace.ts";
import type { OwnStore } from "../store.ts";
import { hasSenderGone, isAlive, type SenderFolder, senderFolders } from "./folders.ts";
import { Intake } from "./intake.ts";
import { type SpoolLine, SpoolReader } from "./spool.ts";

/** Moves what one thread of a program has spooled into the store. */
export class SpooledSender {
  readonly intake: Intake;
  isOver = false;
  private readonly reader: SpoolReader;
  private readonly refused = new Set<string | null>();

  constructor(
    store: OwnStore,
    readonly folder: SenderFolder,
    private readonly warn: (text: string) => void,
  ) {
    this.intake = new Intake(store, folder.path);
    this.reader = new SpoolReader(folder.path);
  }

  /** True if more is waiting. Once the sender has gone and all is stored, its runs are ended and its folder deleted. */
  storeSome(): boolean {
    if (this.isOver) return false;
    const hasGone = hasSenderGone(this.folder);
    if (this.reader.readSome((lines) => this.take(lines))) return true;
    if (hasGone) this.intake.close();
    this.isOver = hasGone;
    return false;
  }

  private take(lines: SpoolLine[]): void {
    for (const line of lines) if (line.kind === "warning") this.warn(line.text);
    const messages = lines.filter((line) => line.kind !== "warning").filter(({ run }) => !this.refused.has(run));
    for (const { run, message } of this.intake.receive(messages)) {
      this.refused.add(run);
      this.warn(message);
    }
  }
}

/** Finishes the work of receivers that were killed, or that a recorded process outlived. */
export function storeAbandoned(store: OwnStore): void {
  if (leavesNoTrace()) return;
  try {
    for (const folder of senderFolders(store.file)) {
      if (isAlive(folder.receiver) || !hasSenderGone(folder)) continue;
      const sender = new SpooledSender(store, folder, () => {});
      while (sender.storeSome());
    }
  } catch {
    // Another process is at the same work, or the project is read-only. What is left waits for the next try.
  }
}
