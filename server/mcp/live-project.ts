import type { Supervisor } from "../../shared/queries/worker/supervisor.ts";
import { deepEqual } from "../../shared/values/equal.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import { Queue } from "../../shared/values/queue.ts";
import { type FileStamps, unchanged } from "../bundler/file-stamps.ts";
import { findProject, type ProjectConfig, type ProjectOptions } from "../project/find.ts";
import { startWorker } from "../project/start-worker.ts";
import type { ToolSetting } from "./tool.ts";

const LONGEST_MINUTES = 5;

/** A worker, and what it was started on. */
interface ProjectWorker {
  supervisor: Supervisor;
  config: ProjectConfig;
  /** Of every file that it has read, as that first was. */
  stamps: FileStamps;
}

function rejectionAt(signal: AbortSignal): Promise<never> {
  const message = `No answer came in ${LONGEST_MINUTES} minutes. Ask about fewer runs, or look for code that never returns.`;
  return new Promise((_, reject) => {
    signal.addEventListener("abort", () => reject(new FoldbackError("LIMIT_EXCEEDED", message)), { once: true });
  });
}

/** A project as it is at each question. Its worker is kept until the code changes, or the database is another. */
export class LiveProject {
  private worker: ProjectWorker | undefined;
  private readonly queue = new Queue();

  constructor(private readonly options: ProjectOptions) {}

  /** Questions take turns. One that is cancelled, or takes too long, takes its worker with it. */
  ask<Answer>(question: (setting: ToolSetting) => Promise<Answer>, cancelled: AbortSignal): Promise<Answer> {
    return this.queue.add(async () => {
      cancelled.throwIfAborted();
      const { supervisor, config } = this.currentWorker();
      const givenUp = new AbortController();
      const giveUp = (): void => {
        this.stop();
        givenUp.abort();
      };
      const timer = setTimeout(giveUp, LONGEST_MINUTES * 60_000);
      cancelled.addEventListener("abort", giveUp);
      try {
        return await Promise.race([
          question({ queries: supervisor.queries, config, signal: givenUp.signal }),
          rejectionAt(givenUp.signal),
        ]);
      } finally {
        clearTimeout(timer);
        cancelled.removeEventListener("abort", giveUp);
      }
    });
  }

  stop(): void {
    this.worker?.supervisor.stop();
    this.worker = undefined;
  }

  private currentWorker(): ProjectWorker {
    const config = findProject(undefined, this.options);
    if (this.worker && deepEqual(config, this.worker.config) && unchanged(this.worker.stamps)) return this.worker;
    this.stop();
    const stamps: FileStamps = {};
    const onWatch = (watched: FileStamps): void => {
      for (const [path, stamp] of Object.entries(watched)) stamps[path] ??= stamp;
    };
    this.worker = { supervisor: startWorker(config, undefined, onWatch), config, stamps };
    return this.worker;
  }
}
