import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { PAGE_SEQS } from "../../../shared/runs/run-source.ts";
import { LIMITS } from "../../../shared/values/limits.ts";
import { openRunSources } from "../open-sources.ts";
import { BACKENDS, openSqlite } from "../testing/backends.ts";
import { program } from "../testing/program.ts";
import { closing, copyRecording, longRunSql } from "../testing/projects.ts";
import { RunFeed } from "./run-feed.ts";

const ROWS = 6 * PAGE_SEQS - 2;
const HEARTBEAT = "update _smithers_runs set heartbeat_at_ms = heartbeat_at_ms + 1 where run_id = 'long';";
const edit = (seq) => `update tally set n = n + 1 where iteration = ${seq};`;
const append = (seq, id = "long") =>
  `insert into _smithers_signals (run_id, seq, signal_name, payload_json, received_at_ms) values ('${id}', ${seq}, 'TICK', '{}', 1);`;

async function hashesOf(feed, id, fromPage) {
  const hashes = {};
  for await (const { page, hash } of feed.pages(id, fromPage)) hashes[page] = hash;
  return hashes;
}

/** A run that a page has just loaded, under a clock that stands still. */
async function follow(open, rows = ROWS) {
  const { stores, write } = await open("release-desk");
  await write(longRunSql("long", rows));
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const feed = new RunFeed(stores);
  const loaded = await hashesOf(feed, "long");
  const readRows = vi.spyOn(await stores.storeOf("long"), "readRows");
  let last = await feed.digest("long");
  /** Which pages the next poll reads, and what it finds changed. */
  async function poll() {
    readRows.mockClear();
    const [before, next] = [last, await feed.digest("long")];
    last = next;
    const changed = Object.keys({ ...before.pages, ...next.pages }).filter((n) => before.pages[n] !== next.pages[n]);
    const read = readRows.mock.calls.map(([, from]) => from / PAGE_SEQS);
    return { read, changed: changed.map(Number), record: before.record !== next.record };
  }
  expect(last.pages).toEqual(loaded);
  expect(readRows).not.toHaveBeenCalled();
  return { stores, write, feed, poll };
}

describe.each(BACKENDS)("%s", (_, open) => {
  test("an edit by hand is noticed at once", async () => {
    const { write, poll } = await follow(open);
    await write(edit(PAGE_SEQS + 1));
    expect(await poll()).toMatchObject({ changed: [1], record: false });
  });

  test("a rewind that reuses its seqs is noticed at once", async () => {
    const { write, poll } = await follow(open);
    await write(`delete from _smithers_signals where seq = 10; ${append(10)} ${HEARTBEAT}
      insert into _smithers_time_travel_audit (id, run_id, from_frame_no, to_frame_no, caller, timestamp_ms, result)
      values (99, 'long', 2, 1, 'cli', 5, 'success')`);
    expect(await poll()).toMatchObject({ changed: [0], record: true });
  });

  test("a heartbeat reads nothing, and an append the last pages", async () => {
    const { write, poll } = await follow(open);
    await write(HEARTBEAT);
    expect(await poll()).toEqual({ read: [], changed: [], record: false });
    vi.advanceTimersByTime(60_000);
    expect(await poll()).toEqual({ read: [], changed: [], record: false });
    await write(append(ROWS) + append(ROWS + 5));
    expect(await poll()).toEqual({ read: [4, 5, 6], changed: [5, 6], record: true });
  });

  test("gaps are skipped, however wide", async () => {
    const { stores, write } = await open("release-desk");
    await write(append(2 ** 45, "launch"));
    const feed = new RunFeed(stores);
    expect(Object.keys(await hashesOf(feed, "launch"))).toEqual(["0", String(2 ** 45 / PAGE_SEQS)]);
    expect(Object.keys(await hashesOf(feed, "launch", 1))).toHaveLength(1);
  });
});

test("without a commit nothing is read, nor for a commit to our own store", async () => {
  const { stores, poll } = await follow(openSqlite);
  const readStamps = vi.spyOn(await stores.storeOf("long"), "readStamps");
  stores.own.createRun({ workflow: null, origin: "run", input: { json: "{}" } });
  vi.advanceTimersByTime(60_000);
  expect(await poll()).toEqual({ read: [], changed: [], record: false });
  expect(readStamps).not.toHaveBeenCalled();
});

test("an edit behind a heartbeat is found at once in a short run", async () => {
  const { write, poll } = await follow(openSqlite, 100);
  await write(HEARTBEAT);
  expect(await poll()).toMatchObject({ changed: [], record: false });
  await write(HEARTBEAT + edit(1));
  expect((await poll()).changed).toEqual([0]);
});

test("a row deleted behind an append is found at once in a long run", async () => {
  const { write, poll } = await follow(openSqlite);
  await write(`delete from tally where iteration = 1; ${append(ROWS)}`);
  expect((await poll()).changed).toEqual([0, 5]);
});

test("after any changes to a long run and an append, the digest comes to equal a fresh one and then rests", async () => {
  const { stores, write, feed, poll } = await follow(openSqlite);
  let top = ROWS;
  const changes = {
    heartbeat: () => HEARTBEAT,
    append: () => append(++top),
    edit: (seq) => edit(seq | 1),
    cut: (seq) => `delete from _smithers_signals where run_id = 'long' and seq > ${ROWS - (seq >> 2)};`,
  };
  const change = fc.tuple(fc.constantFrom(...Object.keys(changes)), fc.nat(ROWS), fc.boolean());
  const property = fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 4 }), async (steps) => {
    for (const [kind, seq, polled] of steps) {
      await write(changes[kind](seq));
      if (polled) await poll();
    }
    await write(changes.append());
    for (let turn = 0; turn < 10; turn++) {
      await poll();
      vi.advanceTimersByTime(500);
    }
    expect(await feed.digest("long")).toEqual(await new RunFeed(stores).digest("long"));
    expect((await poll()).read).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 20 });
});

test("our own runs are followed through appends, replacements and deletion", async () => {
  const { stores } = await openSqlite("release-desk");
  const { own } = stores;
  const output = (iteration, payload) => ({ kind: "output", table: "t", nodeId: "n", iteration, payload });
  const id = own.createRun({ workflow: null, origin: "run", input: { json: "{}" } });
  own.transaction(() => Array.from({ length: ROWS }, (_, index) => own.append(id, output(index, 0))));
  const feed = new RunFeed(stores);
  for (const change of [
    () => own.append(id, output(ROWS, 0)),
    () => own.append(id, output(0, 1)),
    () => own.rewind(id, 9),
  ]) {
    const before = await feed.digest(id);
    change();
    expect((await feed.digest(id)).pages).not.toEqual(before.pages);
    expect((await feed.digest(id)).pages).toEqual(await hashesOf(new RunFeed(stores), id));
  }
  own.remove(id);
  expect(await feed.digest(id)).toBeUndefined();
  await expect(hashesOf(feed, id)).rejects.toMatchObject({ code: "RUN_NOT_FOUND" });
});

test("a replaced database is picked up", async () => {
  const { root, db } = copyRecording("release-desk");
  const feed = new RunFeed(closing(openRunSources({ root, db })));
  expect(await feed.digest("launch")).toBeDefined();
  renameSync(copyRecording("edge-cases").db, db);
  expect([await feed.digest("launch"), await feed.digest("loops")]).toEqual([undefined, expect.anything()]);
});

test.each([
  [
    "too many rows",
    `with recursive n(seq) as (select 100 union all select seq + 1 from n where seq < ${LIMITS.rowsPerRun + 100})
     insert into _smithers_signals select 'launch', seq, '', null, '', 0, null from n`,
    "2,000,000 a run",
  ],
  [
    "too large a signal",
    `update _smithers_signals set payload_json = hex(zeroblob(${LIMITS.payloadBytes})) where run_id = 'launch' and seq = (select max(seq) from _smithers_signals where run_id = 'launch')`,
    "64 MB a row",
  ],
  [
    "too large an output",
    `${longRunSql("other", 2)} update tally set run_id = 'launch', n = zeroblob(${2 * LIMITS.payloadBytes})`,
    "64 MB a row",
  ],
])("a run with %s is refused within a small heap", async (_, sql, limit) => {
  const { root, db, write } = await openSqlite("release-desk");
  await write(`drop index _smithers_signals_lookup_idx; ${sql}`);
  const reader = program(`
    import { RunFeed } from "./server/sources/feed/run-feed.ts";
    import { openRunSources } from "./server/sources/open-sources.ts";
    const feed = new RunFeed(openRunSources(${JSON.stringify({ root, db })}));
    const errors = [await feed.pages("launch").next().catch((e) => e), await feed.digest("launch").catch((e) => e)];
    console.log(JSON.stringify(errors.map(({ code, message }) => ({ code, message }))));`);
  const refusal = { code: "LIMIT_EXCEEDED", message: expect.stringContaining(limit) };
  expect(JSON.parse(execFileSync(process.execPath, ["--max-old-space-size=48", reader]))).toEqual([refusal, refusal]);
});
