import { join } from "node:path";
import Database from "better-sqlite3";

/** Writes to a copied project's database in Smithers' place. */
export function smithersWriter(project) {
  const db = new Database(join(project, "smithers.db"));
  const signal = db.prepare("insert into _smithers_signals values (?, ?, ?, null, ?, ?, null)");
  return {
    db,
    signal: (run, seq, name, payload) => signal.run(run, seq, name, JSON.stringify(payload), Date.now()),
    /** A new run of the same workflow, with the same input, as `like`. */
    addRun(id, like) {
      for (const table of ["_smithers_runs", "input"]) {
        const row = { ...db.prepare(`select * from ${table} where run_id = ?`).get(like), run_id: id };
        db.prepare(`insert into ${table} values (${Object.keys(row).map(() => "?")})`).run(Object.values(row));
      }
    },
  };
}
