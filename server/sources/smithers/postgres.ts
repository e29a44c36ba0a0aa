import type { Client, CustomTypesConfig } from "pg";
import { codeOf, FoldbackError, messageOf } from "../../../shared/values/error.ts";
import { Queue } from "../../../shared/values/queue.ts";
import type { WatchedSource } from "../watched-source.ts";
import type { Connection, SqlQuery } from "./connection.ts";
import { SmithersSource } from "./source.ts";

const [BOOL, INT8, INT2, INT4, FLOAT4, FLOAT8, NUMERIC] = [16, 20, 21, 23, 700, 701, 1700];
const NUMBERS = new Set([INT8, INT2, INT4, FLOAT4, FLOAT8, NUMERIC]);

/** Cells as SQLite would give them. Left to itself, `pg` makes a BIGINT a string. */
const TYPES = {
  getTypeParser: (type: number) => {
    if (type === BOOL) return (text: string) => Number(text === "t");
    return NUMBERS.has(type) ? Number : String;
  },
} as CustomTypesConfig;

const VERSION = "select pg_current_snapshot()::text";

/** A `/`, `?` or `#` before an `@` that is not in a parameter's value. */
const BARE_SYMBOL_IN_PASSWORD = /^\w+:\/\/[^/?#]*[/?#](?!.*(?<=[?&])\w+=[^&]*@).*@/s;

const LOCK_TIMEOUT = "55P03";

const NEXT_STEPS: [code: RegExp, step: string][] = [
  [/^28/, "Check the user and the password in the URL."],
  [/^3D/, "Check the database's name in the URL."],
  [/^42501/, "Grant this user SELECT on Smithers' tables."],
  [/^55P03/, "Another session has locked a table. Let it finish, then try again."],
  [/^42/, "Check that this is the database of Smithers 0.32, on PostgreSQL 13 or later."],
  [/^ERR_INVALID_URL/, "Write it as postgres://user:password@host:port/database, with symbols percent-encoded."],
];

export function isPostgresUrl(db: string): boolean {
  return /^postgres(ql)?:\/\//i.test(db);
}

/** Where the URL points, fit to print: without its user, password or parameters. */
export function describeUrl(url: string): string {
  // A password with a bare `/`, `?` or `#` is taken for a port and a path, so only what follows the last `@` is safe.
  // Where that `@` is in a parameter, what follows may be a password too.
  const [, scheme = "postgres://", rest] = /^(\w+:\/\/)?(.*)$/s.exec(url) as string[];
  const at = rest.lastIndexOf("@");
  const isInParameter = /[?&]\w+=/.test(rest.slice(0, at + 1));
  if (isInParameter) return `${scheme}…`;
  const address = rest.slice(at + 1).replace(/[?#].*/s, "");
  // With the host left out, the password stands where a port would.
  return scheme + address.replace(/^([^:/[]*):(?!\d*(\/|$)).*/s, "$1");
}

class PostgresConnection implements Connection {
  readonly name: string;
  readonly backend = "postgres";
  readonly columnsSql = `
    select t.relname, c.attname, (c.atttypid in ('text'::regtype, 'varchar'::regtype))::int
    from pg_class t join pg_attribute c on c.attrelid = t.oid
    where t.relkind in ('r', 'p') and t.relnamespace <> 'pg_catalog'::regnamespace and pg_table_is_visible(t.oid)
      and c.attnum > 0 and not c.attisdropped
      and (t.relname like '\\_smithers\\_%' or has_table_privilege(t.oid, 'select'))
    order by t.relname, c.attnum`;
  readonly listSql = "select json_array_elements_text($1::json)";
  private readonly queue = new Queue();
  private client: Client | undefined;
  /** Part of the version, since a new connection may reach another database of the same name. */
  private connections = 0;

  constructor(private readonly url: string) {
    this.name = describeUrl(url);
  }

  digestOf(columns: string[]): string {
    return `sum(hashtextextended(row(${columns})::text, 0))::text`;
  }

  lookUp(table: string, condition: string): string {
    return `cross join lateral (select * from ${table} t where ${condition} offset 0) t`;
  }

  transaction<T>(read: (query: SqlQuery, version: string) => Promise<T>): Promise<T> {
    return this.use(async (query) => {
      await query(
        "begin isolation level repeatable read read only; set local lock_timeout = 2000; set local jit = off",
      );
      const result = await read(query, await this.versionBy(query));
      await query("rollback");
      return result;
    });
  }

  version(): Promise<string> {
    return this.use((query) => this.versionBy(query));
  }

  close(): Promise<void> {
    return this.queue.add(() => this.disconnect());
  }

  private async versionBy(query: SqlQuery): Promise<string> {
    return `${this.connections}.${await query(VERSION)}`;
  }

  /** Any failure ends the connection. If that was an old one, which may have been cut, a new one gets a second try. */
  private use<T>(work: (query: SqlQuery) => Promise<T>): Promise<T> {
    return this.queue.add(async () => {
      for (;;) {
        const reused = this.client !== undefined;
        try {
          const client = this.client ?? (await this.connect());
          return await work(async (text, ...values) => {
            return (await client.query({ text, values, rowMode: "array" })).rows as never;
          });
        } catch (error) {
          await this.disconnect();
          if (error instanceof FoldbackError) throw error;
          if (!reused || codeOf(error) === LOCK_TIMEOUT) throw this.explain(error);
        }
      }
    });
  }

  private async connect(): Promise<Client> {
    // The driver would take pieces of such a password for the host and the port, and print them in its errors.
    if (BARE_SYMBOL_IN_PASSWORD.test(this.url)) {
      throw Object.assign(new Error("the URL has a bare /, ? or # before its @"), { code: "ERR_INVALID_URL" });
    }
    const { default: pg } = await import("pg");
    const client = new pg.Client({
      connectionString: this.url,
      types: TYPES,
      fallback_application_name: "foldback",
      connectionTimeoutMillis: 5000,
      query_timeout: 60_000,
      keepAlive: true,
    });
    // A connection that is cut while idle fails the next query too, which is where it is dealt with.
    client.on("error", () => {});
    this.client = client;
    this.connections++;
    await client.connect();
    return client;
  }

  private async disconnect(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client?.end();
  }

  /** The driver's error is left out as a cause, since it may hold the URL. */
  private explain(error: unknown): FoldbackError {
    const code = codeOf(error);
    const message = messageOf(error);
    const step =
      NEXT_STEPS.find(([pattern]) => pattern.test(code))?.[1] ?? "Check that the server is up at that address.";
    return new FoldbackError(
      code === LOCK_TIMEOUT ? "STORE_LOCKED" : "STORE_UNREADABLE",
      `Can't read ${this.name}: ${message || code}. ${step}`,
    );
  }
}

/** Reads the Smithers database at `url`, for the project at `root`. Nothing is loaded or opened until the first call. */
export function openPostgresSource(url: string, root: string): WatchedSource {
  return new SmithersSource(new PostgresConnection(url), root);
}
