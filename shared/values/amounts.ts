const UNITS: [name: string, seconds: number, partsOf: number][] = [
  ["d", 86_400, 3600],
  ["h", 3600, 60],
  ["min", 60, 1],
];

export function twoDigits(count: number): string {
  return String(count).padStart(2, "0");
}

/** A duration in one unit. What would round up to a whole larger unit is given in that, so there is no "60 s". */
export function duration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  const seconds = ms / 1000;
  const [name, size] = UNITS.find(([, whole, part]) => Math.round(seconds / part) * part >= whole) ?? ["s", 1];
  return `${Math.round(seconds / size)} ${name}`;
}

/** A duration to two places: "280 ms", "1.4 s", "58 s", "5 min 42", "2 h 03". */
export function timeText(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const unit = UNITS.find(([, size]) => seconds >= size);
  if (!unit) return `${seconds} s`;
  const [name, size, partsOf] = unit;
  const whole = `${Math.floor(seconds / size)} ${name}`;
  const rest = Math.floor((seconds % size) / partsOf);
  if (rest === 0) return whole;
  return name === "d" ? `${whole} ${rest} h` : `${whole} ${twoDigits(rest)}`;
}

/** A duration with nothing rounded away: "280 ms", "1.5 s", "10 min", "1 h 30 min". */
export function exactTimeText(ms: number): string {
  if (ms < 1000 || !Number.isSafeInteger(ms)) return `${ms} ms`;
  const parts: string[] = [];
  let rest = ms;
  for (const [name, seconds] of UNITS) {
    const whole = Math.floor(rest / (seconds * 1000));
    if (whole > 0) parts.push(`${whole} ${name}`);
    rest %= seconds * 1000;
  }
  if (rest > 0) parts.push(`${rest / 1000} s`);
  return parts.join(" ");
}

/** A count in brief: "950", "9.4k", "91k", "1.2M". */
export function countText(count: number): string {
  if (count < 1000) return String(count);
  const [scaled, suffix] = count < 999_500 ? [count / 1000, "k"] : [count / 1_000_000, "M"];
  return (scaled < 9.95 ? scaled.toFixed(1) : scaled.toFixed(0)) + suffix;
}

/** "1st", "12th", "1,002nd". */
export function ordinal(count: number): string {
  const isTeen = Math.floor(count / 10) % 10 === 1;
  const suffix = isTeen ? "th" : (["th", "st", "nd", "rd"][count % 10] ?? "th");
  return count.toLocaleString("en-US") + suffix;
}

/** The time since something began, as on a stopwatch: "0:09", "6:40", "1:02:30". */
export function clockText(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes}:${twoDigits(seconds % 60)}`;
  return `${Math.floor(minutes / 60)}:${twoDigits(minutes % 60)}:${twoDigits(seconds % 60)}`;
}
