import type { RecordingMessage } from "../../../machine/recording.ts";
import { HEARTBEAT_MS, MOST_LISTED_RUNS, type RecordingPost, type Refusal } from "../../../machine/recording-post.ts";
import { messageOf } from "../../../values/error.ts";
import { LIMITS } from "../../../values/limits.ts";
import { Backlog } from "../recorder/backlog.ts";

/** Taken before the app or its tests can put fakes in their place. */
const { fetch, setInterval } = globalThis;

const BATCH_CHARACTERS = 1024 * 1024;
/** A browser lets a closing page send 64 kB. */
const LAST_POST_BYTES = 60_000;
const MOST_ENDED_AT_ONCE = 500;
const TIMEOUT_MS = 5000;

const bytesOf = (text: string): number => new TextEncoder().encode(text).length;

/** Posts a recorder's messages to an inspector in order, and holds them while none answers. */
export class Courier {
  private readonly backlog = new Backlog();
  /** Taken from the backlog, and not yet confirmed. The receiver ignores a message that comes twice. */
  private batch: RecordingMessage[] = [];
  /** The runs that the receiver takes to be running. */
  private readonly running = new Set<string>();
  private readonly refused = new Set<string | null>();
  private isPosting = false;
  private isUnanswered = false;

  constructor(
    private readonly url: string,
    private readonly warn: (text: string) => void,
  ) {
    const timer: unknown = setInterval(() => this.deliver(), HEARTBEAT_MS);
    // In Node, a timer would keep the program from exiting.
    (timer as { unref?(): void }).unref?.();
  }

  add(message: RecordingMessage): void {
    if (this.refused.has(message.run)) return;
    this.backlog.add(message);
    if (!this.isUnanswered) this.deliver();
  }

  /** Posts all that is held, or else a sign of life. It never rejects. */
  async deliver(): Promise<void> {
    if (this.isPosting) return;
    this.isPosting = true;
    // Whatever the app does in the same breath goes in the same post.
    await undefined;
    try {
      do await this.postBatch();
      while (this.batch.length > 0 || !this.backlog.isEmpty);
      this.isUnanswered = false;
    } catch (error) {
      this.isUnanswered = true;
      this.warn(`Rows are held until an inspector takes them at the URL given to recordTo (${messageOf(error)}).`);
    }
    this.isPosting = false;
  }

  /** For a page that is closing, and can't wait for an answer. */
  postLast(): void {
    this.batch.push(...this.backlog.take(LAST_POST_BYTES));
    const opened = this.batch.filter(({ kind }) => kind === "open").map(({ run }) => run);
    const post: RecordingPost = { messages: [], ended: [...this.running, ...opened].slice(-MOST_ENDED_AT_ONCE) };
    let room = LAST_POST_BYTES - bytesOf(JSON.stringify(post));
    for (const message of this.batch) {
      room -= bytesOf(JSON.stringify(message)) + 1;
      if (room < 0) break;
      post.messages.push(message);
    }
    fetch(this.url, { method: "POST", body: JSON.stringify(post), keepalive: true }).catch(() => {});
  }

  private async postBatch(): Promise<void> {
    if (this.batch.length === 0) this.batch = this.backlog.take(BATCH_CHARACTERS);
    const messages = [...this.batch];
    if (messages.length === 0 && this.running.size === 0) return;
    const post: RecordingPost = { messages, running: [...this.running].slice(-MOST_LISTED_RUNS) };
    const body = JSON.stringify(post);
    // A character takes at most three bytes, and most posts are too short to be worth counting.
    if (body.length * 3 > LIMITS.payloadBytes && bytesOf(body) > LIMITS.payloadBytes) {
      // A batch ends with the message that fills it, so that is the large one.
      const [{ run }] = this.batch.splice(-1);
      this.refuse({ run, message: `A row can be at most ${LIMITS.payloadBytes / 2 ** 20} MB.` });
      return;
    }
    const response = await fetch(this.url, { method: "POST", body, signal: AbortSignal.timeout?.(TIMEOUT_MS) });
    const answer: { refused?: Refusal[]; message?: string } = await response.json();
    if (!answer.refused) throw new Error(answer.message);
    this.batch = this.batch.slice(messages.length);
    for (const message of messages) this.follow(message);
    for (const refusal of answer.refused) this.refuse(refusal);
  }

  private follow(message: RecordingMessage): void {
    if (message.kind === "row" || this.refused.has(message.run)) return;
    if (message.kind === "open" || message.status === "running") this.running.add(message.run);
    else this.running.delete(message.run);
  }

  private refuse({ run, message }: Refusal): void {
    if (!this.refused.has(run)) this.warn(`A recording was cut short. ${message}`);
    this.refused.add(run);
    this.running.delete(run as string);
  }
}
