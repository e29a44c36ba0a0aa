import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { expectedOf } from "../../e2e/support/projects.ts";
import { openRunSources } from "./open-sources.ts";
import { saveWhatIf } from "./save-what-if.ts";
import { BACKENDS, openSqlite } from "./testing/backends.ts";
import { decodedRows } from "./testing/decoded.ts";
import { closing, copyRecording } from "./testing/projects.ts";
import { whileReadOnly } from "./testing/read-only.ts";

const { launch } = expectedOf("release-desk");
const NEW_RUN = { id: "ours", workflow: "a.ts", origin: "run", input: { json: "{}" } };
const DROP = { parent: "launch", edit: { op: "drop", seq: 1 }, keepLater: true };

test("reading makes no store of ours, and lists again only after a commit", async () => {
  const { root, stores, write } = await openSqlite("release-desk");
  const listRuns = vi.spyOn(await stores.storeOf("launch"), "listRuns");
  await stores.list();
  await stores.list();
  expect(listRuns).toHaveBeenCalledTimes(1);
  await write("update _smithers_runs set status = 'paused'");
  expect((await stores.listRuns())[0].status).toBe("paused");
  expect(existsSync(join(root, ".foldback"))).toBe(false);
});

test("a store that fails doesn't hide the other's runs", async () => {
  const first = await openSqlite("release-desk");
  mkdirSync(dirname(first.stores.own.file));
  writeFileSync(first.stores.own.file, "not a database");
  expect(await first.stores.list()).toMatchObject({ runs: { length: 27 }, problems: [{ code: "STORE_NOT_SQLITE" }] });
  expect(await first.stores.readRows("launch", 0, 2)).toHaveLength(2);
  await expect(first.stores.readRun("ours")).rejects.toMatchObject({ code: "STORE_NOT_SQLITE" });

  const { root, db } = copyRecording("release-desk");
  writeFileSync(db, "not a database");
  const stores = closing(openRunSources({ root, db }));
  stores.own.createRun(NEW_RUN);
  expect(await stores.list()).toMatchObject({ runs: [{ id: "ours" }], problems: [{ code: "STORE_NOT_SQLITE" }] });
  expect((await stores.readRun("ours")).run.status).toBe("open");
});

test("an id that both stores have is reported", async () => {
  const { stores } = await openSqlite("release-desk");
  stores.own.createRun({ ...NEW_RUN, id: "launch" });
  expect(await stores.list()).toMatchObject({ runs: { length: 27 }, problems: [{ code: "RUN_ID_SHARED" }] });
});

test("a database that is a store of ours is opened as one", async () => {
  const { stores } = await openSqlite("release-desk");
  stores.own.createRun(NEW_RUN);
  const elsewhere = closing(openRunSources({ root: copyRecording("edge-cases").root, db: stores.own.file }));
  expect(await elsewhere.list()).toMatchObject({ runs: [{ id: "ours" }], problems: [] });
});

test.each([false, true])(
  "a read-only project can be viewed, and saving says why not (saved before: %s)",
  async (saved) => {
    const { root, db } = copyRecording("release-desk");
    const stores = closing(openRunSources({ root, db }));
    if (saved) await saveWhatIf(stores, DROP);
    await stores.listRuns();
    await stores.close();
    await whileReadOnly(root, async () => {
      expect(await stores.list()).toMatchObject({ runs: { length: saved ? 28 : 27 }, problems: [] });
      await expect(saveWhatIf(stores, DROP)).rejects.toMatchObject({ code: "STORE_UNWRITABLE" });
    });
    await saveWhatIf(stores, DROP);
    expect(await stores.listRuns()).toHaveLength(saved ? 29 : 28);
  },
);

describe("a what-if", () => {
  test.each(BACKENDS)("has its own copy of the rows from %s, with the edit", async (_, open) => {
    const { stores, write } = await open("release-desk");
    const payload = { approved: false };
    const whatIf = { parent: "launch", edit: { op: "replace", seq: 1, payload }, keepLater: true };
    const [id, again] = [await saveWhatIf(stores, whatIf), await saveWhatIf(stores, whatIf)];
    const { input } = await stores.readRun("launch");
    await write("delete from _smithers_signals; delete from _smithers_output_provenance");
    expect((await decodedRows(stores, id)).map(({ at, ...row }) => row)).toEqual(
      launch.rows.with(1, { ...launch.rows[1], payload, hypothetical: true }),
    );
    expect(await stores.readRun(id)).toMatchObject({
      input,
      run: {
        label: "gate-1 edited",
        note: "Edited row 1 (gate-1)",
        status: "hypothetical",
        origin: "what-if",
        workflow: launch.workflow,
        parent: { runId: "launch", frameNo: null, seq: 0 },
      },
    });
    expect((await stores.readRun(again)).run.label).toBe("gate-1 edited 2");
  });

  const signal = { kind: "signal", signalName: "x", correlationId: null, payload: {} };
  const output = { kind: "output", table: "someTable", nodeId: "b", iteration: 0, payload: {} };

  /** Rows a, b, c, d at 0, 1, 2 and 5; b is an output. */
  async function gapped() {
    const { stores } = await openSqlite("release-desk");
    const rows = [0, 1, 2, 5].map((seq, index) => ({
      ...(seq === 1 ? { ...output, table: "some_table" } : { ...signal, signalName: "abcd"[index] }),
      seq,
      at: seq,
      json: "{}",
    }));
    stores.own.createRun({ ...NEW_RUN, rows });
    return stores;
  }

  test.each([
    [{ op: "insert", after: 0, row: signal }, true, "0a 1x* 2b 3c 5d", 0],
    [{ op: "insert", after: -1, row: signal }, false, "0x*", -1],
    [{ op: "insert", after: 5, row: signal }, false, "0a 1b 2c 5d 6x*", 5],
    [{ op: "insert", after: 2, row: output }, true, "0a 2c 3b* 5d", 0],
    [{ op: "insert", after: -1, row: output }, true, "0b* 1a 2c 5d", -1],
    [{ op: "replace", seq: 2, payload: null }, false, "0a 1b 2c*", 1],
    [{ op: "drop", seq: 1 }, true, "0a 2c 5d", 0],
    [{ op: "drop", seq: 2 }, false, "0a 1b", 1],
    [{ op: "move", seq: 2, after: -1 }, true, "0c* 1a 2b 5d", -1],
    [{ op: "move", seq: 0, after: 1 }, true, "1b 2a* 3c 5d", -1],
    [{ op: "move", seq: 5, after: 0 }, false, "0a 1d*", 0],
    [{ op: "input", input: { a: 1 } }, true, "0a 1b 2c 5d", 5],
    [{ op: "input", input: { a: 1 } }, false, "", -1],
    [{ op: "input", input: { a: 1 }, after: 1 }, false, "0a 1b", 1],
  ])("%j, keeping later rows: %s", async (edit, keepLater, expected, shared) => {
    const stores = await gapped();
    const id = await saveWhatIf(stores, { parent: "ours", edit, keepLater });
    stores.own.remove("ours");
    const rows = await stores.readRows(id, 0, 99);
    const brief = rows.map((row) => `${row.seq}${row.signalName ?? row.nodeId}${row.hypothetical ? "*" : ""}`);
    expect(brief.join(" ")).toBe(expected);
    expect(await stores.readRun(id)).toMatchObject({
      input: { json: JSON.stringify(edit.input ?? {}) },
      run: { rows: rows.length, parent: { seq: shared } },
    });
  });

  test.each([
    [{ parent: "nope" }, /no run "nope"/],
    [{ parent: 7 }, /parent must be/],
    [{ keepLater: "yes" }, /keepLater/],
    [{ label: 3 }, /label/],
    [{ edit: null }, /edit must be an object/],
    [{ edit: { op: "swap" } }, /edit.op must be/],
    [{ edit: { op: "drop", seq: 3 } }, /no row 3/],
    [{ edit: { op: "replace", seq: 0 } }, /payload is undefined/],
    [{ edit: { op: "move", seq: 2, after: 2 } }, /after itself/],
    [{ edit: { op: "insert", after: 6, row: signal } }, /edit.after .* to 5/],
    [{ edit: { op: "insert", after: "1", row: signal } }, /edit.after .* is "1"/],
    [{ edit: { op: "insert", after: 0 } }, /kind must be/],
    [{ edit: { op: "insert", after: 0, row: { ...output, nodeId: "" } } }, /nodeId/],
    [{ edit: { op: "input" } }, /input is undefined/],
  ])("%j is refused", async (fields, message) => {
    const stores = await gapped();
    await expect(saveWhatIf(stores, { ...DROP, parent: "ours", ...fields })).rejects.toThrow(message);
    expect(stores.own.runs()).toHaveLength(1);
  });
});
