import { CALLBACK, SEQ, TICK, witness } from "../../fold/witness.ts";
import { hashText } from "../../values/hash.ts";

/**
 * Makes the clock and random numbers report when a fold reads them. During a fold they also repeat, so that a row
 * shows the same state on every visit.
 */
export function watchClock(): void {
  const RealDate = Date;
  const { now } = Date;
  const { random } = Math;
  const started = now();
  const draws = { tick: 0, count: 0 };

  function read<T>(source: string, real: () => T, repeatable: () => T): T {
    if (!witness.folding) return real();
    witness.impurity ??= { source, callback: witness.beacon[CALLBACK] };
    return repeatable();
  }

  function draw(): number {
    const { beacon } = witness;
    draws.count = draws.tick === beacon[TICK] ? draws.count + 1 : 0;
    draws.tick = beacon[TICK];
    return hashText(`${beacon[SEQ]} ${draws.count} draw`) / 2 ** 53;
  }

  const time = (source: string): number => read(source, now, () => started);
  const uuid = (next: () => number): string =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => Math.floor(next() * 16).toString(16));
  const chance = (source: string): (() => number) =>
    read(
      source,
      () => random,
      () => draw,
    );

  Date.now = () => time("Date.now()");
  Math.random = () => chance("Math.random()")();
  defineGlobals({
    Date: new Proxy(RealDate, {
      construct: (target, args, self) => Reflect.construct(target, args.length ? args : [time("new Date()")], self),
      apply: () => new RealDate(time("Date()")).toString(),
    }),
    performance: { now: () => time("performance.now()") - started },
    crypto: {
      randomUUID: () => uuid(chance("crypto.randomUUID()")),
      getRandomValues: (bytes: Uint8Array) => {
        const next = chance("crypto.getRandomValues()");
        return Object.assign(
          bytes,
          bytes.map(() => next() * 2 ** 32),
        );
      },
    },
  });
}

export function defineGlobals(values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}
