import { hashText } from "../values/hash.ts";

/** What user code is told of the time, and draws as a random number. */
export interface OtherClock {
  now(): number;
  random(): number;
}

/** A year, a month, a day, an hour, a minute and a second, and a little more, so that every part of a date moves. */
const ODD_SPAN_MS = 34_390_861_111;
const FAR_FUTURE = Date.UTC(2200, 5, 15);

/**
 * Clocks under which to run code again, to see what of its result depends on one. The first tells the time `at`. Their
 * first random numbers are spread from 0 to 1, and time passes between their reads.
 */
export function otherClocks(at: number, count: number): OtherClock[] {
  return Array.from({ length: count }, (_, index) => {
    const start = [at, FAR_FUTURE, 0][index] ?? at + (-1) ** index * (index - 2) * ODD_SPAN_MS;
    let reads = 0;
    let draws = 0;
    const first = (index / (count - 1)) * (1 - Number.EPSILON);
    return {
      now: () => start + reads++ * index * 1001,
      random: () => (draws++ === 0 ? first : hashText(`${index} ${draws} draw`) / 2 ** 53),
    };
  });
}
