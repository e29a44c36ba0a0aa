import { findProject } from "../../server/project/find.ts";
import { startWorker } from "../../server/project/start-worker.ts";

/** Asks a real worker about the project, which is quicker than a command for each question. */
export async function withQueries(folder, ask) {
  const worker = startWorker(findProject(folder, { project: folder }));
  try {
    return await ask(worker.queries);
  } finally {
    worker.stop();
  }
}
