import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import { hashText } from "../values/hash.ts";
import { defineGlobals } from "./globals.ts";

export interface RandomSource {
  randomUUID(): string;
  getRandomValues(numbers: Uint8Array): Uint8Array;
}

/** The globals that tell the time or draw random numbers. */
export interface Clock {
  Date: DateConstructor;
  Math: Math;
  performance: { now(): number };
  crypto: RandomSource;
}

/** `onRead` hears of each read outside a fold, such as "Date.now()". */
export type ClockMaker = (onRead: (what: string) => void) => Clock;

const UUID_PATTERN = "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx";
/** A repeatable job that asks more often is taken to be waiting, and time passes for it. */
const READS_OF_ONE_TIME = 10_000;

/** Whether what `onRead` was told of gives another answer each time. */
export function isClockRead(what: string): boolean {
  return /^(new Date|Date|Date\.now|performance\.now|Math\.random|crypto\.(randomUUID|getRandomValues))\(\)$/.test(
    what,
  );
}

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
 * shows the same state on every visit. So they do on both sides of an edit, so that they are no difference.
 */
export function watchClock(monitor: UserCodeMonitor): ClockMaker {
  const RealDate = Date;
  const realNow = Date.now;
  const realRandom = Math.random;
  const started = realNow();
  const foldRandom = repeatableRandom(monitor);
  const stoppedTime = (): number | undefined => monitor.stoppedClock?.(monitor.progress().site?.seq ?? -1);

  function ownTime(): number {
    const { folding, repeatableJob } = monitor;
    if (repeatableJob) return started + Math.max(0, repeatableJob.times++ - READS_OF_ONE_TIME);
    return folding ? started : realNow();
  }

  function ownDraw(): number {
    const { folding, repeatableJob, stoppedClock } = monitor;
    if (repeatableJob) return hashText(`${repeatableJob.job} ${repeatableJob.draws++} draw`) / 2 ** 53;
    return folding || stoppedClock ? foldRandom() : realRandom();
  }

  const time = (): number => monitor.otherClock?.now() ?? stoppedTime() ?? ownTime();
  const draw = (): number => monitor.otherClock?.random() ?? ownDraw();

  const makeClock: ClockMaker = (onRead) => {
    function noted<Value>(what: string, value: Value): Value {
      if (monitor.folding) monitor.noteImpurity(what);
      else onRead(what);
      return value;
    }

    function randomUUID(): string {
      const uuid = UUID_PATTERN.replace(/x/g, () => Math.floor(draw() * 16).toString(16));
      return noted("crypto.randomUUID()", uuid);
    }

    function getRandomValues(numbers: Uint8Array): Uint8Array {
      for (const index of numbers.keys()) numbers[index] = draw() * 2 ** 32;
      return noted("crypto.getRandomValues()", numbers);
    }

    const now = (): number => noted("Date.now()", time());
    const random = (): number => noted("Math.random()", draw());
    return {
      Date: new Proxy(RealDate, {
        construct: (_, args, self) =>
          Reflect.construct(RealDate, args.length ? args : [noted("new Date()", time())], self),
        apply: () => new RealDate(noted("Date()", time())).toString(),
        get: (_, key) => (key === "now" ? now : Reflect.get(RealDate, key)),
      }),
      Math: Object.create(Object.prototype, {
        ...Object.getOwnPropertyDescriptors(Math),
        random: { value: random, writable: true, configurable: true },
      }),
      performance: { now: () => noted("performance.now()", time()) - (stoppedTime() ?? started) },
      crypto: { randomUUID, getRandomValues },
    };
  };

  // For code that goes through `globalThis`, which is taken to belong to the latest import.
  let latestOnRead: ((what: string) => void) | undefined;
  const { Math: watchedMath, ...globals } = makeClock((what) => monitor.progress().site && latestOnRead?.(what));
  Math.random = watchedMath.random;
  defineGlobals(globals);
  return (onRead) => {
    latestOnRead = onRead;
    return makeClock(onRead);
  };
}
