import { LRUCache } from "lru-cache";
import { OpenRun, startReplay } from "./open-run.ts";
import type { Reads } from "./reads.ts";
import type { Replay } from "./replay.ts";
import { Workflow } from "./workflow.ts";

/** Two to compare, and the one that the user just left. */
const OPEN_RUNS = 3;

/** The workflows and runs that a worker holds. Whatever is asked for is loaded, so a new worker can take over. */
export class Shelf {
  private readonly workflows = new Map<string, Promise<Workflow>>();
  private readonly runs = new LRUCache<string, Promise<OpenRun>>({
    max: OPEN_RUNS,
    dispose: (run) => run.then((open) => open.pause()).catch(() => {}),
  });

  constructor(readonly reads: Reads) {}

  readonly workflow = (file: string): Promise<Workflow> => {
    let workflow = this.workflows.get(file);
    if (!workflow) {
      workflow = Workflow.load(file, this.reads);
      this.workflows.set(file, workflow);
      // A broken file stays broken until it is saved again, but a lost connection says nothing about the file.
      workflow.catch((error) => error?.code === "OFFLINE" && this.workflows.delete(file));
    }
    return workflow;
  };

  /** The run with the rows that it has so far. */
  held(id: string): Promise<OpenRun> {
    let run = this.runs.get(id);
    if (!run) {
      run = OpenRun.open(id, this.reads, this.workflow);
      this.runs.set(id, run);
      run.catch(() => this.runs.delete(id));
    }
    return run;
  }

  holds(id: string): boolean {
    return this.runs.has(id);
  }

  async whole(id: string): Promise<OpenRun> {
    const run = await this.held(id);
    if (!run.loaded) await run.load();
    return run;
  }

  /** Each run in turn, kept no longer than it is needed. Short ones come in one request. */
  async *each(ids: string[]): AsyncGenerator<{ id: string; replay: Replay | undefined; error?: unknown }> {
    const found = await this.reads.get("runs", { runs: ids });
    for (const [index, id] of ids.entries()) {
      try {
        const short = found[index];
        if (short) {
          const replay = await startReplay(short.record, this.workflow);
          for (const row of short.rows) replay.scope.log.append(replay.decoder.row(row));
          yield { id, replay: replay.settle() };
        } else {
          const run = await OpenRun.open(id, this.reads, this.workflow);
          await run.load();
          yield { id, replay: run.replay };
        }
      } catch (error) {
        yield { id, replay: undefined, error };
      }
    }
  }

  /** After a file has changed. */
  forget(): void {
    this.workflows.clear();
    this.runs.clear();
  }
}
