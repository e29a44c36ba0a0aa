// Node loads this before the program, in each process and thread of a command under `foldback record`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { threadId, type Worker } from "node:worker_threads";
import { recordEverything } from "../../shared/runtimes/actors/senders/record-everything.ts";
import { makeSenderFolder, STOPPED_FILE, senderFolders } from "../sources/own/incoming/folders.ts";
import { type SpoolLine, SpoolWriter } from "../sources/own/incoming/spool.ts";
import { editXStateAsItLoads } from "./load-hooks.ts";
import { labelOfRun, projectFileOf } from "./program-files.ts";
import { type RecordingSettings, SETTINGS_VARIABLE } from "./settings.ts";

/** A thread that is terminated runs no code of its own, so the one that started it says that it has gone. */
function noteWhenStopped(storeFile: string, worker: Worker): void {
  const { threadId: id } = worker;
  worker.once("exit", () => {
    try {
      const folder = senderFolders(storeFile).find(({ sender, thread }) => sender === process.pid && thread === id);
      if (folder) writeFileSync(join(folder.path, STOPPED_FILE), "");
    } catch {
      // Its runs then end with the process.
    }
  });
}

function record({ root, storeFile, receiver }: RecordingSettings): void {
  let spool: SpoolWriter | undefined;

  function send(line: SpoolLine): void {
    if (!spool) {
      spool = new SpoolWriter(makeSenderFolder(storeFile, { receiver, sender: process.pid, thread: threadId }));
      process.on("exit", recorder.end);
    }
    spool.write(line);
  }

  function warn(text: string): void {
    try {
      send({ kind: "warning", text });
    } catch {
      process.stderr.write(`foldback: ${text}\n`);
    }
  }

  const recorder = recordEverything({
    send,
    warn,
    label: () => labelOfRun(root),
    fileOf: (place) => projectFileOf(root, place),
  });
  editXStateAsItLoads(warn);
  process.on("worker", (worker) => noteWhenStopped(storeFile, worker));
}

const settings = process.env[SETTINGS_VARIABLE];
if (settings) record(JSON.parse(settings));
