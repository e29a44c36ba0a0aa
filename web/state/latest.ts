/**
 * Runs `task` for each call, but never twice at once: calls that come meanwhile share one more run. With `rest`, it
 * first waits that many times as long as the last run took, so that slow work leaves room for other work.
 */
export function latest(task: () => Promise<void>, rest = 0): () => void {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        const started = performance.now();
        await task();
        if (rest > 0) await sleep(rest * (performance.now() - started));
      }
    } finally {
      running = false;
    }
  };
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

export function afterPaint(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
