import * as z from "zod/mini";
import { HEARTBEAT_MS, MOST_LISTED_RUNS, type Refusal } from "../../shared/machine/recording-post.ts";
import { Intake } from "../sources/own/incoming/intake.ts";
import type { OwnStore } from "../sources/own/store.ts";
import { sourceAdder } from "./source-by-id.ts";
import { receiveUntrusted } from "./untrusted.ts";

const RUNS = z._default(z.array(z.string()).check(z.maxLength(MOST_LISTED_RUNS)), []);
export const RECORDING_POST = z.object({ messages: z.array(z.unknown()), running: RUNS, ended: RUNS });

/** How long a silent sender's runs stay `running`. A browser wakes a hidden page only once a minute. */
const PATIENCE_MS = { program: 3 * HEARTBEAT_MS, page: 75_000 };

/** Stores what `recordTo` posts. A run whose sender falls silent is ended, and goes on if it is heard again. */
export class PostReceiver {
  private readonly intake: Intake;
  private readonly addSource: ReturnType<typeof sourceAdder>;
  /** By the sender's id for the run. */
  private readonly deadlines = new Map<string, number>();

  constructor(store: OwnStore, root: string) {
    this.intake = new Intake(store);
    this.addSource = sourceAdder(root);
    setInterval(() => this.endSilent(), 1000).unref();
  }

  receive({ messages, running, ended }: z.output<typeof RECORDING_POST>, from: "program" | "page"): Refusal[] {
    this.intake.resume(running.filter((run) => !this.deadlines.has(run)));
    const refusals = receiveUntrusted(this.intake, messages, this.addSource);
    this.intake.end(ended);
    const heard = [...running, ...messages.map((message) => Object(message).run)];
    for (const run of new Set(heard)) {
      if (typeof run === "string") this.deadlines.set(run, performance.now() + PATIENCE_MS[from]);
    }
    for (const run of ended) this.deadlines.delete(run);
    return refusals;
  }

  private endSilent(): void {
    const silent = [...this.deadlines].filter(([, at]) => at < performance.now()).map(([run]) => run);
    try {
      this.intake.end(silent);
      for (const run of silent) this.deadlines.delete(run);
    } catch {
      // The store can't be written just now, so they are tried again.
    }
  }
}
