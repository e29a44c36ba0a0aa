import type { ProjectListing } from "../../shared/queries/server-api.ts";
import type { Project } from "../project/project.ts";
import { hashOf } from "../sources/feed/row-pages.ts";

/** A list is kept for this many times as long as it took to read, so that polling can't keep the server busy. */
const KEEP_FACTOR = 3;

/** The list of runs, as pages ask for it. */
export class Listing {
  private latest: Promise<ProjectListing> | undefined;
  private staleAt = 0;

  constructor(
    private readonly project: Project,
    private readonly recordPath: string,
  ) {}

  get(): Promise<ProjectListing> {
    if (!this.latest || performance.now() >= this.staleAt) {
      this.staleAt = Number.POSITIVE_INFINITY;
      this.latest = this.read();
    }
    return this.latest;
  }

  /** To be called after a write of our own. */
  expire(): void {
    this.latest = undefined;
  }

  private async read(): Promise<ProjectListing> {
    const started = performance.now();
    try {
      const { runs, problems } = await this.project.listRuns();
      const stamps = runs.map(({ id, stamp, label, status }) => id + stamp + label + status);
      const version = hashOf([problems, stamps]);
      const { file, run = null } = this.project.config;
      return { name: this.project.name, file, run, runs, problems, recordPath: this.recordPath, version };
    } finally {
      const ended = performance.now();
      this.staleAt = ended + KEEP_FACTOR * (ended - started);
    }
  }
}
