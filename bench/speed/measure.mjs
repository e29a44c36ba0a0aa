export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

/** The median time of `work`, in milliseconds. `prepare` runs before each round, off the clock, and feeds it. */
export async function median(rounds, work, prepare = () => {}) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const given = await prepare(round);
    const started = performance.now();
    await work(given, round);
    times.push(performance.now() - started);
  }
  return quantile(times, 0.5);
}

export function time(ms) {
  if (ms >= 1000) return `${(ms / 1000).toFixed(2)} s`;
  return ms >= 1 ? `${Number(ms.toPrecision(3))} ms` : `${Number((ms * 1000).toPrecision(2))} µs`;
}

export function heading(title, ...columns) {
  console.log(`\n### ${title}\n\n| ${columns.join(" | ")} |\n|${"---|".repeat(columns.length)}`);
}

export function row(...cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

export function versus(work, theirs, ours) {
  const ratio = theirs / ours;
  row(work, time(theirs), time(ours), `${ratio >= 10 ? Math.round(ratio).toLocaleString("en-US") : ratio.toFixed(1)}×`);
}
