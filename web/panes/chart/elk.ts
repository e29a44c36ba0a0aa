import ELK, { type ELK as Elk, type ElkNode } from "elkjs/lib/elk-api.js";
import workerUrl from "elkjs/lib/elk-worker.min.js?url";
import { LRUCache } from "lru-cache";

// Both are for one graph, with the worker's start and the graphs queued before it.
const PATIENCE_MS = 6000;
const HUNG_AFTER_MS = 60_000;

interface ElkWorker {
  elk: Elk;
  /** Rejects once the worker has failed or been stopped. */
  failure: Promise<never>;
  stop(reason: string): void;
}

let engine: ElkWorker | null = null;
/** Opening one state, or editing one, leaves most of a chart's graphs as they were. */
const answers = new LRUCache<string, Promise<ElkNode>>({ max: 1000 });

/** An offline export has no files beside it, so it holds the worker's code. */
function scriptUrl(): string {
  const code = document.getElementById("elk-worker")?.textContent;
  return code ? URL.createObjectURL(new Blob([code], { type: "text/javascript" })) : workerUrl;
}

function start(): ElkWorker {
  const worker = new Worker(scriptUrl());
  let fail: (error: Error) => void;
  const started: ElkWorker = {
    elk: new ELK({ workerFactory: () => worker, algorithms: ["layered"] }),
    failure: new Promise((_, reject) => {
      fail = reject;
    }),
    stop(reason) {
      worker.terminate();
      if (engine === started) engine = null;
      fail(new Error(reason));
    },
  };
  worker.onerror = () => started.stop("The layout engine did not start.");
  return started;
}

async function ask(graph: ElkNode): Promise<ElkNode> {
  engine ??= start();
  const { elk, failure, stop } = engine;
  const timer = setTimeout(stop, HUNG_AFTER_MS, "The layout engine took too long.");
  try {
    return await Promise.race([elk.layout(graph), failure]);
  } finally {
    clearTimeout(timer);
  }
}

/** Rejects if ELK throws, can't start or hangs. The next call then gets a fresh worker if it needs one. */
export function runElk(graph: ElkNode): Promise<ElkNode> {
  const key = JSON.stringify(graph);
  const answer = answers.get(key) ?? ask(graph);
  answers.set(key, answer);
  answer.catch(() => answers.delete(key));
  return answer;
}

/** Also rejects if ELK is slow. It goes on with the graph, so that `runElk` can still have the answer. */
export function runElkBriefly(graph: ElkNode): Promise<ElkNode> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("The layout engine is slow.")), PATIENCE_MS);
    runElk(graph)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

/** Loads and compiles the layout engine while the page waits for its data. */
export function warmUpLayout(): void {
  if (engine) return;
  const children = ["a", "b"].map((id) => ({ id, width: 10, height: 10 }));
  const edges = [{ id: "ab", sources: ["a"], targets: ["b"], labels: [{ text: "x", width: 10, height: 10 }] }];
  // A failure here recurs, and is dealt with, when a chart is laid out.
  runElk({ id: "warm-up", layoutOptions: { "elk.algorithm": "layered" }, children, edges }).catch(() => {});
}
