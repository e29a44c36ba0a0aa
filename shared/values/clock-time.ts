import { twoDigits } from "./amounts.ts";

const MINUTE_MS = 60_000;

function dayOf(date: Date): string {
  return `${date.getFullYear()}-${twoDigits(date.getMonth() + 1)}-${twoDigits(date.getDate())}`;
}

function minuteOf(date: Date): string {
  return `${twoDigits(date.getHours())}:${twoDigits(date.getMinutes())}`;
}

/** In the user's time zone, such as "2027-01-02 14:49:58". */
export function clockTime(ms: number): string {
  const date = new Date(ms);
  return `${dayOf(date)} ${minuteOf(date)}:${twoDigits(date.getSeconds())}`;
}

/** The minute by which the time has come, without the day if that is today. */
export function shortClockTime(ms: number): string {
  const date = new Date(Math.ceil(ms / MINUTE_MS) * MINUTE_MS);
  return dayOf(date) === dayOf(new Date()) ? minuteOf(date) : `${dayOf(date)} ${minuteOf(date)}`;
}
