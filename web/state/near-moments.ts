import type { Moment } from "../../shared/queries/views/moment.ts";
import { remembered } from "../../shared/values/groups.ts";

/** The moments at and around a playhead, by position. None is asked for twice. */
export class NearMoments {
  private readonly asked = new Map<number, Promise<Moment>>();
  private readonly answered = new Map<number, Moment>();

  ready(position: number): Moment | undefined {
    return this.answered.get(position);
  }

  async get(position: number, ask: () => Promise<Moment>): Promise<Moment> {
    try {
      const moment = await remembered(this.asked, position, ask);
      this.answered.set(position, moment);
      return moment;
    } catch (error) {
      this.asked.delete(position);
      throw error;
    }
  }

  keepOnly(positions: number[]): void {
    for (const known of [this.asked, this.answered]) {
      for (const position of known.keys()) if (!positions.includes(position)) known.delete(position);
    }
  }
}
