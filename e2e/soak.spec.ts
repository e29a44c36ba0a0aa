import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import * as xstate from "xstate";
import { atRow, button, details, expect, expectLit, test } from "./support/page.ts";
import { loadDump, postgresUrl, runSql } from "./support/postgres.ts";
import { copyProject, writeFiles } from "./support/projects.ts";
import { randomOf } from "./support/random-machine.ts";

/** Its checksum depends on every row, and on their order. */
function tallyMachine({ createMachine, assign }) {
  const add = assign({ checksum: ({ context, event }) => (context.checksum * 31 + event.n) % 1_000_003 });
  const branches = [
    { guard: ({ event }) => event.n % 2 === 0, target: ".even", actions: add },
    { target: ".odd", actions: add },
  ];
  const states = { even: {}, odd: {} };
  return createMachine({ id: "tally", context: { checksum: 7 }, initial: "even", states, on: { N: branches } });
}

const WORKFLOW = `/** @jsxImportSource smithers-orchestrator */
import { createSmithers } from "smithers-orchestrator";
import { eventReceived, taskOutput, useSmithersMachine } from "smithers-orchestrator/xstate";
import * as xstate from "xstate";
import { z } from "zod";
const { Workflow, smithers, outputs } = createSmithers({ tally: z.object({ n: z.number() }) });
const machine = (${tallyMachine})(xstate);
const toEvent = ({ n }) => ({ type: "N", n });
function Tally() {
  const events = [eventReceived("N", null, {}, toEvent), taskOutput(outputs.tally, {}, toEvent)];
  useSmithersMachine(machine, { id: "tally", events });
  return <Workflow name="tally" />;
}
export default smithers(() => <Tally />);`;

/** Smithers' part, played from this process while the server runs in its own. Even seqs are signals, odd ones outputs. */
function engineOf(commit, random) {
  const numbers = [];
  let clock = 1000;
  const insertOutput = (seq) => `insert into tally values ('soak', 't${seq}', 0, ${numbers[seq]});`;
  return {
    numbers,
    append(count = 1 + random.int(5)) {
      const statements = Array.from({ length: count }, () => {
        const seq = numbers.push(random.int(1000)) - 1;
        return seq % 2 === 0
          ? `insert into _smithers_signals (run_id, seq, signal_name, payload_json, received_at_ms)
             values ('soak', ${seq}, 'N', '{"n":${numbers[seq]}}', ${clock++});`
          : `insert into _smithers_output_provenance (run_id, output_table, node_id, iteration, seq)
             values ('soak', 'tally', 't${seq}', 0, ${seq}); ${insertOutput(seq)}`;
      });
      return commit(statements.join("\n"));
    },
    /** The row is gone for a while, and comes back under its old seq. */
    async retry() {
      const seq = random.int(numbers.length >> 1) * 2 + 1;
      await commit(`delete from tally where node_id = 't${seq}';`);
      await sleep(random.int(120));
      numbers[seq] = random.int(1000);
      await commit(`${insertOutput(seq)}
        insert into _smithers_attempts (run_id, node_id, iteration, attempt, state, started_at_ms, finished_at_ms)
        values ('soak', 't${seq}', 0, ${++clock}, 'finished', ${clock}, ${clock});`);
    },
    rewind() {
      numbers.length = Math.max(2, numbers.length - 1 - random.int(12));
      const later = `run_id = 'soak' and seq >= ${numbers.length}`;
      const nodes = `node_id in (select node_id from _smithers_output_provenance where ${later})`;
      return commit(`delete from tally where ${nodes}; delete from _smithers_attempts where ${nodes};
        delete from _smithers_output_provenance where ${later}; delete from _smithers_signals where ${later};
        insert into _smithers_time_travel_audit (id, run_id, from_frame_no, to_frame_no, caller, timestamp_ms, result)
        values (${++clock}, 'soak', 2, 1, 'cli', ${clock}, 'success');`);
    },
    heartbeat: () => commit(`update _smithers_runs set heartbeat_at_ms = ${clock++} where run_id = 'soak';`),
  };
}

function freshFold(numbers) {
  const machine = tallyMachine(xstate);
  const [start] = xstate.initialTransition(machine);
  return numbers.reduce((snapshot, n) => xstate.transition(machine, snapshot, { type: "N", n })[0], start);
}

const BACKENDS = {
  SQLite(project) {
    const db = new Database(join(project, "smithers.db"));
    return { args: [], exec: (sql) => db.exec(sql), close: () => db.close() };
  },
  async Postgres() {
    const { url, drop } = await loadDump("release-desk");
    return { args: ["--db", url], exec: (sql) => runSql(url, sql), close: drop };
  },
};

// A short run is read again whole at each commit. A long one is not, and this one ends near the edge of a page.
for (const [backend, rows, seed] of [
  ["SQLite", 30, 1],
  ["SQLite", 6140, 2],
  ["Postgres", 6140, 3],
]) {
  test(`${rows} rows in ${backend}: after appends, retries and rewinds, the page equals a fresh fold`, async ({
    page,
    serve,
  }) => {
    test.skip(backend === "Postgres" && !postgresUrl, "FOLDBACK_TEST_POSTGRES_URL is not set");
    const project = writeFiles(copyProject("release-desk"), { ".smithers/workflows/tally.tsx": WORKFLOW });
    const { args, exec, close } = await BACKENDS[backend](project);
    const random = randomOf(seed);
    const engine = engineOf((sql) => exec(`begin; ${sql} commit;`), random);
    await exec(`create table tally (run_id text, node_id text, iteration bigint, n bigint,
        primary key (run_id, node_id, iteration));
      insert into _smithers_runs (run_id, workflow_name, workflow_path, status, created_at_ms)
        values ('soak', 'tally', '.smithers/workflows/tally.tsx', 'running', 1)`);
    await engine.append(rows);
    await page.goto((await serve(project, ["--port", "0", ...args])).url("/runs/soak"));
    await atRow(page, rows - 1);

    for (let burst = 0; burst < 5; burst++) {
      for (let change = 0; change < 12; change++) {
        await engine[random.pick(["append", "append", "append", "retry", "rewind", "heartbeat"])]();
        await sleep(random.int(120));
      }
      const { value, context } = freshFold(engine.numbers);
      await expect(details(page)).toContainText(new RegExp(`checksum\\s*${context.checksum}(?!\\d)`));
      await expectLit(page, "tally", value);
      await atRow(page, engine.numbers.length - 1);
      await expect(button(page, `all ${engine.numbers.length.toLocaleString("en-US")}`)).toBeVisible();
    }
    await close();
  });
}
