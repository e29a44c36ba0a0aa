/** Tells when an answer that depended on the time has gone out of date, which no commit would. */
export class Alarm {
  private dueAt = Number.POSITIVE_INFINITY;
  private rings = 0;

  /** Where the time is yet to come, the alarm rings then. */
  hasPassed(time: number): boolean {
    if (time <= Date.now()) return true;
    this.dueAt = Math.min(this.dueAt, time);
    return false;
  }

  ringIn(ms: number): void {
    this.hasPassed(Date.now() + ms);
  }

  /** Rises with each ring. Whoever sees that reads again, and so sets the alarm for what is still to come. */
  count(): number {
    if (this.dueAt <= Date.now()) {
      this.dueAt = Number.POSITIVE_INFINITY;
      this.rings++;
    }
    return this.rings;
  }
}
