import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { expectedOf } from "../../../e2e/support/projects.ts";
import { SmithersDecoder } from "../../../shared/runtimes/smithers/decoder.ts";
import { BACKENDS, openSqlite } from "../testing/backends.ts";
import { decodedRows } from "../testing/decoded.ts";
import { longRunSql, writerOf } from "../testing/projects.ts";

const desk = expectedOf("release-desk");
const idOf = (label, runs = desk) => Object.keys(runs).find((id) => runs[id].label === label);
const seqsOf = async (stores, id) => (await stores.readRows(id, 0, 99)).map(({ seq }) => seq);
const horizonsOf = async (stores, id) => (await stores.readHistory(id)).frames.map(({ horizon }) => horizon);

describe.each(BACKENDS)("%s", (_, open) => {
  test("origins, and which runs wait to be resumed", async () => {
    const { stores, write } = await open("release-desk");
    await write(`
      insert into _smithers_runs (run_id, parent_run_id, workflow_name, status, created_at_ms)
      values ('child', 'launch', 'w', 'running', 1), ('next', 'launch', 'w', 'running', 2),
        ('launch:child:step:0', 'launch', 'w', 'running', 3), ('given-a-parent', 'launch', 'w', 'running', 4);
      update _smithers_runs set config_json = '{"subflowWorkspaceParentRunId":"launch"}' where run_id = 'child';
      insert into _smithers_branches values ('next', 'launch', 3, 'continue-as-new', null, 2)`);
    const runs = await stores.listRuns();
    const named = (field, usual) =>
      Object.fromEntries(runs.filter((run) => run[field] !== usual).map((run) => [run.label ?? run.id, run[field]]));
    expect(named("awaitsResume", null)).toEqual({ "never-resumed": "fork", "rewound-not-resumed": "rewind" });
    expect(named("origin", "run")).toEqual({
      "smaller-model": "fork",
      "shorter-notes": "fork",
      "manager-says-no": "fork",
      "shorter-with-migration": "fork",
      "never-resumed": "fork",
      "beta-channel": "replay",
      child: "subflow",
      "launch:child:step:0": "subflow",
      next: "continuation",
    });
    expect(named("error", null)).toMatchObject({
      "hotfix-lint-failure": { code: desk["hotfix-lint-failure"].error.code },
    });
  });

  test("a fork that was never resumed has its snapshot's input", async () => {
    const { stores } = await open("edge-cases");
    const unresumed = Object.entries(expectedOf("edge-cases")).filter(([, run]) => run.rowsFromSnapshot);
    expect(unresumed).toHaveLength(3);
    for (const [id, { input }] of unresumed)
      expect(new SmithersDecoder(await stores.readRun(id)).input()).toEqual(input);
  });

  test("a fork of a fork has the times of the run that made each row", async () => {
    const { stores } = await open("release-desk");
    const times = async (id) => (await stores.readRows(id, 0, 3)).map(({ at }) => at);
    const { attempts } = await stores.readHistory("launch");
    expect((await times("launch"))[0]).toBe(attempts.find(({ nodeId }) => nodeId === "research-1").finishedAt);
    expect(await times(idOf("shorter-with-migration"))).toEqual(await times("launch"));
  });

  test("history has rewinds, retries and approvals, and a frame has the rows from before a retry", async () => {
    const { stores } = await open("release-desk");
    expect((await stores.readHistory("rewound")).rewinds).toEqual([{ at: 1798873120851, fromFrame: 11, toFrame: 7 }]);
    expect((await stores.readHistory("awaiting-approval")).approvals).toEqual([
      { nodeId: "gate-1", iteration: 0, status: "requested" },
    ]);
    const id = "flaky-check-retried";
    const { attempts, frames } = await stores.readHistory(id);
    const retry = attempts.find(({ attempt }) => attempt === 2);
    const frame = frames.findLast(
      ({ at }) => at < attempts.find(({ nodeId }) => nodeId === retry.nodeId).finishedAt + 1000,
    );
    const cellsIn = (rows) => rows.find(({ nodeId }) => nodeId === retry.nodeId).cells;
    const today = await stores.readRows(id, 0, 99);
    expect(cellsIn((await stores.readFrame(id, frame.frameNo)).rows)).not.toEqual(cellsIn(today));
    const last = await stores.readFrame(id, frames.at(-1).frameNo);
    expect(last.rows.map(({ at, ...row }) => row)).toEqual(today.map(({ at, ...row }) => row));
  });

  test("a frame has its loops' iterations, and a failed rewind is none", async () => {
    const { stores } = await open("edge-cases");
    const { frameNo } = expectedOf("edge-cases").loops.frames.find(({ mountedTaskIds }) =>
      mountedTaskIds.some((id) => id.includes("@@rows=1")),
    );
    expect((await stores.readFrame("loops", frameNo)).iterations.rows).toBe(1);
    expect((await stores.readHistory("two-machines-free-postage")).rewinds).toEqual([]);
  });

  test("a row needs both its cells and its provenance", async () => {
    const { stores, write } = await open("release-desk");
    const [first, second, ...rest] = desk.launch.rows;
    await write(`delete from _smithers_output_provenance where run_id = 'launch' and seq = 0;
      delete from ${second.table} where run_id = 'launch' and node_id = '${second.nodeId}'`);
    const { run, unsequenced } = await stores.readRun("launch");
    expect(await seqsOf(stores, "launch")).toEqual(rest.map(({ seq }) => seq));
    expect(run.rows).toBe(rest.length);
    expect(unsequenced).toMatchObject([{ seq: -1, table: first.table, nodeId: first.nodeId }]);
  });

  test("broken JSON spoils only its own row or note", async () => {
    const { stores, write } = await open("release-desk");
    const { seq } = desk.launch.rows.find(({ kind }) => kind === "signal");
    await write(`update _smithers_signals set payload_json = '{"a' where run_id = 'launch' and seq = ${seq};
      update _smithers_runs set config_json = '{', error_json = 'boom' where run_id = 'launch';
      update _smithers_frames set mounted_task_ids_json = '[' where run_id = 'launch';
      update _smithers_snapshot_contents set outputs_json = '{"a'`);
    expect((await decodedRows(stores, "launch")).filter(({ broken }) => broken)).toMatchObject([
      { seq, payload: '{"a' },
    ]);
    expect((await stores.readRun("launch")).run).toMatchObject({
      workflow: desk.launch.workflow,
      error: { message: "boom" },
    });
    expect(new Set(await horizonsOf(stores, "launch"))).toEqual(new Set([null]));
    expect(await stores.listRuns()).toHaveLength(27);
    await expect(stores.readRun(idOf("never-resumed"))).rejects.toMatchObject({ code: "SNAPSHOT_UNREADABLE" });
  });

  test("odd names stay names, and unknown tables and columns do no harm", async () => {
    const { stores, write } = await open("release-desk");
    const table = `a "b"; drop table input; -- $1 ? _smithers_x`;
    const quoted = `"${table.replaceAll('"', '""')}"`;
    await write(`
      create table notes (text text); create table _smithers_future (run_id text, node_id text);
      alter table _smithers_signals add column priority bigint;
      create table ${quoted} (run_id text, node_id text, iteration bigint, "select" text, "it's ""x""" bigint);
      insert into ${quoted} values ('launch', 'n', 0, 'text', 7);
      insert into _smithers_output_provenance (run_id, output_table, node_id, iteration, seq)
      values ('launch', '${table}', 'n', 0, 50), ('launch', 'gone', 'n', 0, 51)`);
    const odd = { seq: 50, at: null, kind: "output", table, nodeId: "n", iteration: 0 };
    expect(await stores.readRows("launch", 50, 99)).toEqual([{ ...odd, cells: { select: "text", 'it\'s "x"': 7 } }]);
    expect((await stores.readRun("launch")).run.rows).toBe(desk.launch.rows.length + 1);
    expect((await (await stores.storeOf("launch")).weigh("launch", 50)).bytes).toBeGreaterThanOrEqual(4);
  });

  test("rows are read without any table of the engine's history", async () => {
    const { stores, write } = await open("release-desk");
    const tables = ["frames", "attempts", "approvals", "time_travel_audit", "branches", "events", "snapshots"];
    await write(tables.map((table) => `alter table _smithers_${table} rename to old_${table};`).join(""));
    await write(`drop table input; ${longRunSql("bare", 4)}`);
    expect(await seqsOf(stores, "bare")).toEqual([0, 1, 2, 3]);
    expect((await stores.readRun("bare")).run).toMatchObject({ rows: 4, workflow: null });
    expect((await stores.readHistory("launch")).frames).toEqual([]);
    expect((await (await stores.storeOf("bare")).readStamps("bare")).top).toBe(3);
  });

  test.each([
    ["_smithers_output_provenance", "STORE_TOO_OLD"],
    ["_smithers_signals", "STORE_TABLE_MISSING"],
    ["_smithers_runs", "STORE_TABLE_MISSING"],
  ])("without %s it says so", async (table, code) => {
    const { stores, write } = await open("release-desk");
    await write(`alter table ${table} rename to elsewhere`);
    await expect(stores.listRuns()).rejects.toMatchObject({ code, message: expect.stringContaining(table) });
  });
});

describe("snapshots", () => {
  const recorded = desk.launch.frames.map(({ horizon }) => horizon);

  test.each(["inline", "gzipped"])("are read where older stores keep them: %s", async (form) => {
    const { stores, db } = await openSqlite("release-desk");
    const writer = writerOf(db);
    const contents = writer.prepare("select * from _smithers_snapshot_contents").all();
    writer.exec(
      "delete from _smithers_snapshot_payload_refs; create table _smithers_snapshot_payloads (content_hash, payload_b64)",
    );
    expect(writer.prepare("select * from _smithers_snapshot_contents").all()).toEqual([]);
    for (const content of contents) {
      const parts = ["nodes", "outputs", "ralph", "input"];
      const packed = gzipSync(`{${parts.map((part) => `"${part}":${content[`${part}_json`]}`)}}`).toString("base64");
      const inline = `update _smithers_snapshots set ${parts.map((part) => `${part}_json = @${part}_json`)}`;
      if (form === "inline") writer.prepare(`${inline} where content_hash = @content_hash`).run(content);
      else writer.prepare("insert into _smithers_snapshot_payloads values (?, ?)").run(content.content_hash, packed);
    }
    expect(await horizonsOf(stores, "launch")).toEqual(recorded);
    const fork = idOf("never-resumed");
    expect((await decodedRows(stores, fork)).map(({ at, ...row }) => row)).toEqual(desk[fork].rows);
  });

  test.each(['{"runId":"child","__smithersProvenanceSeq":99}', '{"__smithersProvenanceSeq":99}'])(
    "a payload that holds %s doesn't move the horizon",
    async (nested) => {
      const { stores, write } = await openSqlite("release-desk");
      await write(`update _smithers_snapshot_contents
        set outputs_json = replace(outputs_json, '"iteration":0,', '"iteration":0,"copy":${nested},')`);
      expect(await horizonsOf(stores, "launch")).toEqual(recorded);
    },
  );
});
