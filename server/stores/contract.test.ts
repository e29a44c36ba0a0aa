import { describe, expect, test } from "vitest";
import { openSqliteStore } from "./sqlite.ts";
import { decodedRows } from "./testing/decoded.ts";
import { closing, copyProject, expectedRuns } from "./testing/projects.ts";

describe.each(["release-desk", "edge-cases", "moving-sources"])("%s", (name) => {
  test("rows, frames and lineage are as recorded", async () => {
    const { db, root } = copyProject(name);
    const store = closing(openSqliteStore(db, root));
    const runs = await store.listRuns();
    expect(runs.map(({ id }) => id).sort()).toEqual(Object.keys(expectedRuns(name)).sort());
    for (const run of runs) {
      const { workflow, status, label = null, parent = null, rows, frames } = expectedRuns(name)[run.id];
      expect(run).toMatchObject({ workflow, status, label, parent, rows: rows.length });
      const read = await decodedRows(store, run.id);
      expect(read.map(({ at, ...row }) => row)).toEqual(rows.map(({ receivedAtMs, ...row }) => row));
      expect(read.filter(({ at }) => at === null)).toEqual([]);
      expect((await store.readHistory(run.id)).frames).toMatchObject(
        frames.map(({ renderedHorizon, ...frame }) => frame),
      );
    }
  });
});
