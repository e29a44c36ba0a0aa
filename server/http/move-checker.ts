import type { Queries } from "../../shared/queries/catalogue.ts";
import type { NewSimulation } from "../../shared/queries/server-api.ts";
import type { Supervisor } from "../../shared/queries/worker/supervisor.ts";
import { isSimulated } from "../../shared/runs/lineage.ts";
import type { Edit } from "../../shared/runs/what-if.ts";
import type { Project } from "../project/project.ts";
import { startWorker } from "../project/start-worker.ts";

/** Keeps what fails out of simulations. The code runs in a worker, which the first check starts. */
export class MoveChecker {
  private worker: Supervisor | undefined;

  constructor(private readonly project: Project) {}

  async checkStart(simulation: NewSimulation): Promise<void> {
    await (await this.queries()).checkSimulation(simulation);
  }

  /** Any other run may be given a row that fails: that it would have failed is an answer. */
  async checkMove(id: string, edit: Edit): Promise<void> {
    const { own } = this.project.runSources;
    if (isSimulated(own.find(id), (parent) => own.find(parent)))
      await (await this.queries()).checkMove({ run: id, edit });
  }

  /** Under the code as it is now. */
  private async queries(): Promise<Queries> {
    this.worker ??= startWorker(this.project.config);
    await this.worker.reload();
    return this.worker.queries;
  }
}
