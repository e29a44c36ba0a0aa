import { type CallSite, UserCodeMonitor } from "../../fold/user-code-monitor.ts";
import { STAND_INS } from "../../runtimes/registry.ts";
import type { RunScript } from "../../sandbox/evaluate.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import { type Problem, problemOf } from "../../values/error.ts";
import { answer, type QueryName } from "../catalogue.ts";
import { QueryContext } from "../context.ts";
import { KeptSummaries } from "../summaries/kept-summaries.ts";
import { connectCells, type ProgressChannel } from "./progress-cells.ts";
import { ProgressLine } from "./progress-line.ts";
import { readerOver, type Transport } from "./reads.ts";

/** A worker's first message: the cells that its supervisor watches, and where earlier workers hung. */
export interface WorkerSetup {
  cells: Int32Array;
  channel: ProgressChannel;
  hangs: CallSite[];
}

export type WorkerRequest = WorkerSetup | { id: number; name: QueryName; input: unknown };

export type WorkerResponse =
  { id: number; result: unknown } | { id: number; problem: Problem } | { progress: string } | { cells: Int32Array };

/** The worker's side: gives the function that handles each message from its `Supervisor`. */
export function serve(
  transport: Transport,
  runScript: RunScript,
  respond: (response: WorkerResponse) => void,
): (request: WorkerRequest) => void {
  const reader = readerOver(transport);
  const progress = new ProgressLine((text) => respond({ progress: text }));
  let context: QueryContext;

  function setUp({ channel, hangs, ...setup }: WorkerSetup): void {
    const cells = connectCells(setup.cells, channel, (copy) => respond({ cells: copy }));
    const monitor = new UserCodeMonitor({ cells, hangs, sandboxed: true });
    const sandbox = new Sandbox({ reader, monitor, standIns: STAND_INS }, runScript);
    context = new QueryContext({
      reader,
      monitor,
      importFile: sandbox.importFile,
      versions: {
        ...reader,
        importerOf: (id, own) =>
          sandbox.importerOf({ reader: id === undefined ? reader : readerOver(transport, id), monitor: own }),
      },
      kept: new KeptSummaries(reader, reader),
      onProgress: progress.tell,
    });
  }

  return async (request) => {
    if ("cells" in request) return setUp(request);
    const { id, name, input } = request;
    progress.start();
    try {
      respond({ id, result: await answer(context, name, input).finally(() => progress.end()) });
    } catch (error) {
      respond({ id, problem: problemOf(error) });
    }
  };
}
