import { once } from "node:events";
import { createServer } from "node:net";
import { inspect } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { postgresUrl, runSql } from "../../../e2e/support/postgres.ts";
import { openPostgres } from "../testing/backends.ts";
import { decodedRows } from "../testing/decoded.ts";
import { closing } from "../testing/projects.ts";
import { describeUrl, openPostgresSource } from "./postgres.ts";

if (!postgresUrl) {
  process.stderr.write(
    "Skipped the Postgres tests: set FOLDBACK_TEST_POSTGRES_URL to a server's admin URL to run them.\n",
  );
}

const failureOf = (url) =>
  closing(openPostgresSource(url, "."))
    .listRuns()
    .catch((error) => error);

test.each([
  ["postgres://ann:hunter2@db.example:5433/runs?sslmode=require", "postgres://db.example:5433/runs"],
  ["postgresql://db.example/runs?password=hunter2", "postgresql://db.example/runs"],
  ["postgres://ann:hun@ter/2#@[::1]:5432/runs", "postgres://[::1]:5432/runs"],
  ["postgres://db.example/runs?password=hun@ter2", "postgres://…"],
  ["postgres://ann:hunter2", "postgres://ann"],
])("%s is described without credentials", (url, expected) => {
  expect(describeUrl(url)).toBe(expected);
});

test.each(["hunter2", "hunter2/x", "12#hunter2", "hunter2?x", "hunter2%"])(
  "a server that hangs up is named without the password %s",
  async (password) => {
    const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const place = `127.0.0.1:${server.address().port}/runs`;
    const error = await failureOf(`postgres://ann:${password}@${place}`);
    expect(error).toMatchObject({ code: "STORE_UNREADABLE", message: expect.stringContaining(place) });
    expect(inspect(error)).not.toContain("hunter2");
  },
);

describe.skipIf(!postgresUrl)("with a server", () => {
  test("a connection that was cut is made again", async () => {
    const { stores, write } = await openPostgres("release-desk");
    expect(await stores.listRuns()).toHaveLength(27);
    await write(`select pg_terminate_backend(pid, 5000) from pg_stat_activity
      where datname = current_database() and application_name = 'foldback'`);
    expect(await stores.readRows("launch", 0, 2)).toHaveLength(2);
  });

  test("a role that may only select is enough, and one that may not is told", async () => {
    const role = `foldback_reader_${process.pid}`;
    onTestFinished(() => runSql(postgresUrl, `drop role if exists ${role}`));
    const { db, write } = await openPostgres("release-desk");
    await write(`create role ${role} login password 'hunter2'`);
    const url = Object.assign(new URL(db), { username: role, password: "hunter2" }).href;
    expect((await failureOf(url)).message).toMatch(/permission denied.*Grant this user SELECT/);
    await write(
      `grant select on all tables in schema public to ${role}; create table private (run_id text, node_id text)`,
    );
    expect((await closing(openPostgresSource(url, ".")).readRun("launch")).run.id).toBe("launch");
  });

  test("a database that doesn't exist is named", async () => {
    const url = Object.assign(new URL(postgresUrl), { pathname: "foldback_absent" }).href;
    expect((await failureOf(url)).message).toMatch(/foldback_absent.*Check the database's name/);
  });

  test("an unquoted string in a JSON column is that string", async () => {
    const { stores, write } = await openPostgres("edge-cases");
    await write("update kitchen_sink set either_way = 'plain text' where node_id = 'full'");
    expect((await decodedRows(stores, "payload-shapes"))[0].payload.eitherWay).toBe("plain text");
  });
});
