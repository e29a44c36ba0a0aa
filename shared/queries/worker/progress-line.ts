const EVERY_MS = 200;

/** Taken before the sandbox replaces `Date` with a clock that a query may stop. */
const realNow = Date.now;

/** Passes on how far a query has come, once it has taken long enough for a person to wonder. */
export class ProgressLine {
  private dueAt = 0;
  private isShown = false;

  /** An empty text says that the query is over. */
  constructor(private readonly show: (text: string) => void) {}

  start(): void {
    this.dueAt = realNow() + EVERY_MS;
  }

  /** `isLast` is for a step that will say no more until it is done. */
  readonly tell = (text: string, isLast = false): void => {
    if (realNow() < this.dueAt && !(isLast && this.isShown)) return;
    this.show(text);
    this.isShown = true;
    this.start();
  };

  end(): void {
    if (this.isShown) this.show("");
    this.isShown = false;
  }
}
