import { FoldbackError } from "../error.ts";
import { BEACON_CELLS, CALLBACK, type Hang, SEQ, SUBJECT, TICK } from "../fold/witness.ts";
import type { Inspector } from "./inspector.ts";
import type { Request, Response } from "./serve.ts";

export type InspectorApi = { [Method in keyof Inspector]: Inspector[Method] };

export interface WorkerHandle {
  post(request: Request): void;
  terminate(): void;
}

export type Spawn = (onResponse: (response: Response) => void, onCrash: (reason: string) => void) => WorkerHandle;

interface Pending {
  request: Request;
  crashes: number;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

const LOOK_EVERY_MS = 250;
/** Looks in a row that find one piece of the user's code still running. Counting looks makes a sleeping laptop safe. */
const LOOKS_UNTIL_HUNG = 12;

/**
 * Calls an `Inspector` in a worker. If the user's code never ends, the worker is replaced by one that knows where it
 * hung and reports that instead. If the worker crashes, its calls get one more try.
 */
export class Supervisor {
  readonly inspector: InspectorApi;
  private worker: WorkerHandle | undefined;
  private beacon: Int32Array = new Int32Array(BEACON_CELLS);
  private hangs: Hang[] = [];
  private readonly pending = new Map<number, Pending>();
  private nextId = 0;
  private watch: ReturnType<typeof setInterval> | undefined;

  constructor(private readonly spawn: Spawn) {
    this.inspector = new Proxy({} as InspectorApi, {
      get:
        (_, method: keyof Inspector) =>
        (...args: unknown[]) =>
          this.call(method, args),
    });
    this.start();
  }

  /** For when the user's files have changed: what hung before may now end. */
  reload(): Promise<void> {
    if (this.hangs.length > 0) {
      this.hangs = [];
      this.start();
    }
    return this.inspector.forget();
  }

  stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
    clearInterval(this.watch);
    this.watch = undefined;
  }

  private start(): WorkerHandle {
    this.stop();
    const worker = this.spawn(
      (response) => this.worker === worker && this.settle(response),
      (reason) => this.worker === worker && this.crashed(reason),
    );
    this.worker = worker;
    this.beacon = new Int32Array(new SharedArrayBuffer(BEACON_CELLS * Int32Array.BYTES_PER_ELEMENT));
    worker.post({ beacon: this.beacon, hangs: this.hangs });
    for (const { request } of this.pending.values()) this.send(worker, request);
    return worker;
  }

  private call(method: keyof Inspector, args: unknown[]): Promise<unknown> {
    const worker = this.worker ?? this.start();
    const request = { id: this.nextId++, method, args };
    return new Promise((resolve, reject) => {
      this.pending.set(request.id, { request, crashes: 0, resolve, reject });
      this.send(worker, request);
    });
  }

  private send(worker: WorkerHandle, request: Request): void {
    worker.post(request);
    let [tick, looks] = [Number.NaN, 0];
    this.watch ??= setInterval(() => {
      const { beacon } = this;
      looks = beacon[SUBJECT] !== 0 && beacon[TICK] === tick ? looks + 1 : 0;
      tick = beacon[TICK];
      if (looks < LOOKS_UNTIL_HUNG) return;
      const hang = { subject: beacon[SUBJECT], seq: beacon[SEQ], callback: beacon[CALLBACK] };
      const again = this.hangs.some(({ subject, seq }) => subject === hang.subject && seq === hang.seq);
      // The latest comes first: a second hang in one fold can only be at an earlier row.
      this.hangs.unshift(hang);
      if (again) this.crashed("the workflow's code does not return");
      else this.start();
    }, LOOK_EVERY_MS);
  }

  private settle(response: Response): void {
    const pending = this.pending.get(response.id);
    this.pending.delete(response.id);
    if ("result" in response) pending?.resolve(response.result);
    else pending?.reject(new FoldbackError(response.code, response.message));
  }

  private crashed(reason: string): void {
    this.stop();
    for (const [id, pending] of this.pending) {
      if (++pending.crashes < 2) continue;
      const message = `The worker that replays the workflow stopped: ${reason}. Check the workflow for code that grows without end.`;
      this.settle({ id, code: "WORKER_CRASHED", message });
    }
    if (this.pending.size > 0) this.start();
  }
}
