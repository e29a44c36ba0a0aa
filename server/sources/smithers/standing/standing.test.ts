import { spawnSync } from "node:child_process";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { BACKENDS } from "../../testing/backends.ts";

function setClock(time) {
  vi.useFakeTimers({ toFake: ["Date"], now: time });
  onTestFinished(() => void vi.useRealTimers());
}

const runOf = async (stores, id) => (await stores.listRuns()).find((run) => run.id === id);

describe.each(BACKENDS)("%s", (_, open) => {
  test("a wait's timeout changes the version and the stamp as it passes, with no commit", async () => {
    setClock(0);
    const { stores } = await open("release-desk");
    const waitOf = ({ standing }) => standing.tasks.find(({ kind }) => kind === "signal");
    const before = await runOf(stores, "awaiting-review");
    const { deadline, signalName } = waitOf(before);
    expect([signalName, deadline.hasPassed]).toEqual(["SIGN_OFF", false]);

    vi.setSystemTime(deadline.at);
    const { run: after } = await stores.readRun("awaiting-review");
    expect(waitOf(after).deadline.hasPassed).toBe(true);
    expect(after.stamp).not.toBe(before.stamp);
    expect(await runOf(stores, "awaiting-review")).toEqual(after);
    const version = await stores.version();
    vi.setSystemTime(deadline.at + 1);
    expect(await stores.version()).toBe(version);
  });

  test("a run is given up only once its heartbeat is stale and its process is gone", async () => {
    setClock(1_000_000);
    const { stores, write, root } = await open("release-desk");
    const claim = (pid) =>
      write(`update _smithers_runs set status = 'running', heartbeat_at_ms = 1000000, runtime_owner_id = 'pid:${pid}:a',
        workflow_path = '${root}/.smithers/workflows/release.tsx' where run_id = 'awaiting-review'`);
    const ownerAt = async (time) => {
      vi.setSystemTime(time);
      return (await runOf(stores, "awaiting-review")).standing.owner.state;
    };
    await claim(spawnSync(process.execPath, ["--version"]).pid);
    expect(await ownerAt(1_029_999)).toBe("live");
    expect(await ownerAt(1_030_000)).toBe("gone");
    await claim(process.pid);
    expect(await ownerAt(2_000_000)).toBe("silent");
  });

  test("a decision changes the stamp, though it writes no row", async () => {
    const { stores, write } = await open("release-desk");
    const before = await runOf(stores, "awaiting-approval");
    await write("update _smithers_approvals set status = 'denied' where run_id = 'awaiting-approval'");
    const after = await runOf(stores, "awaiting-approval");
    expect(after.standing.tasks).toMatchObject([{ nodeId: "gate-1", decision: { approved: false } }]);
    expect(after.stamp).not.toBe(before.stamp);
  });

  test("a rewind to the last frame leaves nothing to resume", async () => {
    const { stores, write } = await open("release-desk");
    await write(`insert into _smithers_time_travel_audit (id, run_id, from_frame_no, to_frame_no, caller, timestamp_ms, result)
      values (99, 'awaiting-approval', 2, 2, 'cli', 9000000000000, 'success')`);
    expect((await runOf(stores, "awaiting-approval")).awaitsResume).toBeNull();
  });
});
