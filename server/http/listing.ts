import type { ProjectListing } from "../../shared/queries/server-api.ts";
import type { Project } from "../project/project.ts";
import { hashOf } from "../sources/feed/row-pages.ts";

/** The list of runs. A long one is not read again sooner than a few times what it took, however often pages ask. */
export class Listing {
  private latest: Promise<ProjectListing> | undefined;
  private staleAt = 0;

  constructor(private readonly project: Project) {}

  get(): Promise<ProjectListing> {
    if (!this.latest || performance.now() >= this.staleAt) {
      this.staleAt = Number.POSITIVE_INFINITY;
      this.latest = this.read();
    }
    return this.latest;
  }

  /** After a write of our own. */
  expire(): void {
    this.latest = undefined;
  }

  private async read(): Promise<ProjectListing> {
    const started = performance.now();
    try {
      const { runs, problems } = await this.project.listRuns();
      const version = hashOf([problems, runs.map(({ id, stamp, label, status }) => id + stamp + label + status)]);
      const { file, run = null } = this.project.config;
      return { name: this.project.name, file, run, runs, problems, version };
    } finally {
      this.staleAt = performance.now() + 3 * (performance.now() - started);
    }
  }
}
