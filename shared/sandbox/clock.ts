import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import { hashText } from "../values/hash.ts";

const UUID_PATTERN = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx";

/** Random numbers that depend only on the row, and on how many were drawn for it before. */
function repeatableRandom(monitor: UserCodeMonitor): () => number {
  let lastTick = 0;
  let drawn = 0;
  return () => {
    const { tick, site } = monitor.progress();
    drawn = tick === lastTick ? drawn + 1 : 0;
    lastTick = tick;
    return hashText(`${site?.seq} ${drawn} draw`) / 2 ** 53;
  };
}

/**
 * Makes the clock and random numbers report when a fold reads them. During a fold they also repeat, so that a row
 * shows the same state on every visit.
 */
export function watchClock(monitor: UserCodeMonitor): void {
  const RealDate = Date;
  const realNow = Date.now;
  const realRandom = Math.random;
  const started = realNow();
  const foldRandom = repeatableRandom(monitor);

  function now(what: string): number {
    if (!monitor.folding) return realNow();
    monitor.noteImpurity(what);
    return started;
  }

  function random(what: string): number {
    if (!monitor.folding) return realRandom();
    monitor.noteImpurity(what);
    return foldRandom();
  }

  function randomUUID(): string {
    return UUID_PATTERN.replace(/x/g, () => Math.floor(random("crypto.randomUUID()") * 16).toString(16));
  }

  function getRandomValues(numbers: Uint8Array): Uint8Array {
    for (const index of numbers.keys()) numbers[index] = random("crypto.getRandomValues()") * 2 ** 32;
    return numbers;
  }

  Date.now = () => now("Date.now()");
  Math.random = () => random("Math.random()");
  defineGlobals({
    Date: new Proxy(RealDate, {
      construct: (target, args, self) => Reflect.construct(target, args.length ? args : [now("new Date()")], self),
      apply: () => new RealDate(now("Date()")).toString(),
    }),
    performance: { now: () => now("performance.now()") - started },
    crypto: { randomUUID, getRandomValues },
  });
}

export function defineGlobals(values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}
