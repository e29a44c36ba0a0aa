// Built as one script, so that a thread can load it with its compiled code.
import type { Transport } from "../../shared/queries/worker/reads.ts";
import type { ProjectConfig } from "./find.ts";
import { Project } from "./project.ts";
import { ProjectReads } from "./project-reads.ts";

export function readsOf(config: ProjectConfig): Transport {
  return new ProjectReads(new Project(config));
}
