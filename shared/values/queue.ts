function ignore(): void {}

/** Runs asynchronous work one piece at a time. A piece that fails doesn't hold up the next. */
export class Queue {
  private last: Promise<void> = Promise.resolve();

  add<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.last.then(work);
    this.last = result.then(ignore, ignore);
    return result;
  }
}
