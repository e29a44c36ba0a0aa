import { type CallSite, readProgress } from "../../fold/user-code-monitor.ts";
import { errorOf } from "../../values/error.ts";
import type { Queries, QueryName } from "../catalogue.ts";
import { queriesOver } from "../queries-over.ts";
import { createCells, fastestChannel } from "./progress-cells.ts";
import type { WorkerRequest, WorkerResponse } from "./serve.ts";

export interface WorkerHandle {
  post(request: WorkerRequest): void;
  terminate(): void;
}

export type Spawn = (onResponse: (response: WorkerResponse) => void, onCrash: (reason: string) => void) => WorkerHandle;

interface PendingQuery {
  request: WorkerRequest;
  crashes: number;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

const LOOK_EVERY_MS = 250;
/** Looks in a row that find one piece of the user's code still running. Counting looks makes a sleeping laptop safe. */
const LOOKS_UNTIL_HUNG = 12;
const MOST_TRIES = 2;

/**
 * Asks queries of a worker. If the user's code never ends, the worker is replaced by one that knows where it hung and
 * reports that instead. If the worker crashes, its queries get one more try.
 */
export class Supervisor {
  readonly queries: Queries = queriesOver((name, input) => this.ask(name, input));
  private worker: WorkerHandle | undefined;
  private watch: ReturnType<typeof setInterval> | undefined;
  private channel = fastestChannel();
  private cells = createCells(this.channel);
  private looksInSilence = 0;
  private hangs: CallSite[] = [];
  private readonly pending = new Map<number, PendingQuery>();
  private nextId = 0;

  constructor(
    private readonly spawn: Spawn,
    private readonly onProgress?: (text: string) => void,
  ) {
    this.start();
  }

  /** For when the user's files have changed: what hung before may now end. */
  reload(): Promise<void> {
    if (this.hangs.length > 0) {
      this.hangs = [];
      this.channel = fastestChannel();
      this.start();
    }
    return this.queries.forget({});
  }

  stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
    clearInterval(this.watch);
  }

  private start(): WorkerHandle {
    this.stop();
    // A worker that has been replaced may still have messages on their way.
    const worker = this.spawn(
      (response) => this.worker === worker && this.receive(response),
      (reason) => this.worker === worker && this.crashed(reason),
    );
    this.worker = worker;
    this.cells = createCells(this.channel);
    this.looksInSilence = 0;
    worker.post({ cells: this.cells, channel: this.channel, hangs: this.hangs });
    for (const { request } of this.pending.values()) worker.post(request);
    this.watchProgress();
    return worker;
  }

  private ask(name: QueryName, input: unknown): Promise<unknown> {
    const worker = this.worker ?? this.start();
    const request = { id: this.nextId++, name, input };
    return new Promise((resolve, reject) => {
      this.pending.set(request.id, { request, crashes: 0, resolve, reject });
      worker.post(request);
    });
  }

  private watchProgress(): void {
    let lastTick = Number.NaN;
    let looksWithoutProgress = 0;
    this.watch = setInterval(() => {
      const { tick, site } = readProgress(this.cells);
      looksWithoutProgress = site && tick === lastTick ? looksWithoutProgress + 1 : 0;
      lastTick = tick;
      if (site && looksWithoutProgress >= LOOKS_UNTIL_HUNG) this.hung(site);
      else if (this.channel === "posted-when-idle") this.noteSilence();
    }, LOOK_EVERY_MS);
  }

  /** A silent worker is hung or only busy. One that posts every change will show which. */
  private noteSilence(): void {
    this.looksInSilence++;
    if (this.looksInSilence < LOOKS_UNTIL_HUNG) return;
    this.channel = "posted-on-change";
    this.start();
  }

  private hung(site: CallSite): void {
    const hungThereBefore = this.hangs.some(({ job, seq }) => job === site.job && seq === site.seq);
    // The latest comes first: a second hang in one fold can only be at an earlier row.
    this.hangs.unshift(site);
    if (hungThereBefore) this.crashed("the workflow's code does not return");
    else this.start();
  }

  private receive(response: WorkerResponse): void {
    this.looksInSilence = 0;
    if ("cells" in response) {
      this.cells.set(response.cells);
      return;
    }
    if ("progress" in response) {
      this.onProgress?.(response.progress);
      return;
    }
    const pending = this.pending.get(response.id);
    this.pending.delete(response.id);
    if ("problem" in response) pending?.reject(errorOf(response.problem));
    else pending?.resolve(response.result);
  }

  private crashed(reason: string): void {
    this.stop();
    const message = `The worker that replays the workflow stopped: ${reason}. Check the workflow for code that grows without end.`;
    for (const [id, pending] of this.pending) {
      pending.crashes++;
      if (pending.crashes >= MOST_TRIES) this.receive({ id, problem: { code: "WORKER_CRASHED", message } });
    }
    if (this.pending.size > 0) this.start();
  }
}
