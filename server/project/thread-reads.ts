// Built as one script, so that a thread can load it with its compiled code.
import { parentPort } from "node:worker_threads";
import type { Transport } from "../../shared/queries/worker/reads.ts";
import type { ProjectConfig } from "./find.ts";
import { Project } from "./project.ts";
import { ProjectReads } from "./project-reads.ts";

export function readsOf(config: ProjectConfig): Transport {
  const project = new Project(config);
  project.bundles.onWatch = (watched) => parentPort?.postMessage({ watched });

  function keep(summaries: string): void {
    project.summaries.add(JSON.parse(summaries));
    project.summaries.save();
  }

  return Object.assign(new ProjectReads(project), { keep });
}
