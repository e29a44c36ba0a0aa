import { describe, expect, test } from "vitest";
import { expectedOf } from "../../e2e/support/projects.ts";
import { OwnStore } from "./own/store.ts";
import { openSqliteSource } from "./smithers/sqlite.ts";
import { BACKENDS, openSqlite } from "./testing/backends.ts";
import { decodedRows } from "./testing/decoded.ts";
import { closing, copyRecording } from "./testing/projects.ts";

/** The project's runs, copied into a store of ours. */
async function openOwn(name) {
  const { stores } = await openSqlite(name);
  const copies = [];
  for (const { id } of await stores.listRuns()) {
    const { run, ...record } = await stores.readRun(id);
    copies.push({ ...run, ...record, rows: await stores.readRows(id, 0, Number.POSITIVE_INFINITY) });
  }
  for (const copy of copies) stores.own.createRun(copy);
  const other = closing(new OwnStore(stores.own.file));
  return {
    store: stores.own,
    commit: async () => other.append("launch", { kind: "signal", signalName: "x", payload: 1 }),
  };
}

const smithers = BACKENDS.map(([backend, open]) => [
  backend,
  async (name) => {
    const { stores, write } = await open(name);
    const signal = `insert into _smithers_signals (run_id, seq, signal_name, payload_json, received_at_ms)
      values ('launch', ${expectedOf("release-desk").launch.rows.length}, 'x', '1', 5)`;
    return { store: await stores.storeOf(""), commit: () => write(signal) };
  },
]);

async function expectRecorded(store, name, withFrames) {
  const expected = expectedOf(name);
  const runs = await store.listRuns();
  expect(runs.map(({ id }) => id).sort()).toEqual(Object.keys(expected).sort());
  for (const run of runs) {
    const { workflow, status, label = null, parent, rows, frames } = expected[run.id];
    expect(run).toMatchObject({ workflow, status, label, rows: rows.length });
    expect(run.parent?.runId).toBe(parent?.runId);
    expect((await store.readRun(run.id)).run).toEqual(run);
    const read = await decodedRows(store, run.id);
    expect(read.map(({ at, ...row }) => row)).toEqual(rows);
    expect(read.filter(({ at }) => typeof at !== "number")).toEqual([]);
    if (!withFrames) continue;
    expect(run.parent?.frameNo).toBe(parent?.frameNo);
    expect((await store.readHistory(run.id)).frames).toMatchObject(
      frames.map(({ renderedHorizon, ...frame }) => frame),
    );
  }
}

describe.each([...smithers, ["our own store", openOwn]])("%s", (_, open) => {
  test.each(["release-desk", "edge-cases"])("%s reads as recorded", async (name) => {
    await expectRecorded((await open(name)).store, name, open !== openOwn);
  });

  test("a range includes its start and not its end", async () => {
    const { store } = await open("release-desk");
    for (const id of ["launch", "db5c4a35-2b32-4f58-8ba7-a7b92f230283"]) {
      expect((await store.readRows(id, 2, 6)).map(({ seq }) => seq)).toEqual([2, 3, 4, 5]);
      expect([await store.nextSeq(id, 3), await store.nextSeq(id, 99)]).toEqual([3, undefined]);
    }
  });

  test("an unknown run has nothing", async () => {
    const { store } = await open("release-desk");
    const id = "launch' or '1'='1";
    expect(await store.readRun(id)).toBeUndefined();
    expect(await store.readStamps(id)).toBeUndefined();
    expect(await store.readFrame(id, 1)).toBeUndefined();
    expect(await store.readRows(id, 0, 99)).toEqual([]);
    expect(await store.readHistory(id)).toEqual({ frames: [], attempts: [], approvals: [], rewinds: [] });
  });

  test("a commit changes the version, and its own run's stamp, top and weight", async () => {
    const { store, commit } = await open("release-desk");
    const stamps = async () => Object.fromEntries((await store.listRuns()).map(({ id, stamp }) => [id, stamp]));
    const [version, before, { top }] = [await store.version(), await stamps(), await store.readStamps("launch")];
    await commit();
    expect(await store.version()).not.toBe(version);
    const after = await stamps();
    expect(Object.keys(after).filter((id) => after[id] !== before[id])).toEqual(["launch"]);
    expect((await store.readStamps("launch")).top).toBe(top + 1);
    expect(await store.weigh("launch", top + 1)).toEqual({ bytes: 1, largest: 1 });
  });
});

test("moving-sources reads as recorded", async () => {
  const { db, root } = copyRecording("moving-sources");
  await expectRecorded(closing(openSqliteSource(db, root)), "moving-sources", true);
});
