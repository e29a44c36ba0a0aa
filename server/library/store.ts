import { dirname, relative, resolve, sep } from "node:path";
import { encodePlain } from "../../shared/runs/encode.ts";
import { FoldbackError } from "../../shared/values/error.ts";
import { nearest } from "../project/find.ts";
import type { OwnRun as Run } from "../sources/own/own-run.ts";
import { OwnStore } from "../sources/own/store.ts";
import { storeFileOf } from "../sources/own/store-files.ts";
import { DurableRun } from "./durable-run.ts";

export { FoldbackError } from "../../shared/values/error.ts";
export type { DurableRun } from "./durable-run.ts";
export { recordActor } from "./record-actor.ts";
export type { Run };

export interface RunOptions {
  /** A random UUID, if left out. */
  id?: string;
  /** The file that exports the machine, relative to the project's root. The inspector loads it. */
  workflow: string;
  /** The machine's input; `{}` if left out. */
  input?: unknown;
  label?: string;
  /** The machine's id, where the file exports several. */
  machine?: string;
}

function nearestProject(start: string): string {
  return nearest(start, [".foldback", ".smithers", "package.json"]) ?? start;
}

/** Every call is synchronous, and every change is on the disk by the time that it returns. */
export class Store {
  private readonly own: OwnStore;

  constructor(readonly path: string) {
    this.own = new OwnStore(path);
  }

  /** Throws `RUN_EXISTS` for an id that is taken. */
  createRun({ id, workflow, input = {}, label, machine }: RunOptions): DurableRun {
    for (const [name, value] of Object.entries({ id, workflow: workflow ?? "", label, machine })) {
      const isValid = value === undefined || (typeof value === "string" && value !== "");
      if (!isValid) throw new FoldbackError("RUN_INVALID", `createRun's ${name} must be a string that isn't empty.`);
    }
    const root = nearestProject(dirname(this.path));
    const created = this.own.createRun({
      id,
      label,
      machine,
      workflow: relative(root, resolve(root, workflow)).replaceAll(sep, "/"),
      origin: "run",
      input: { json: encodePlain(input, "input") },
    });
    return new DurableRun(this.own, created);
  }

  /** Keep the result: it holds the rows that it has read. */
  getRun(id: string): DurableRun | undefined {
    return this.own.find(id) && new DurableRun(this.own, id);
  }

  /** Newest first. */
  listRuns(): Run[] {
    return this.own.runs();
  }

  /**
   * Makes all the changes of `work`, or none if it throws, and waits for the disk only once. No other process writes
   * meanwhile. It can't be async.
   */
  transaction<T>(work: () => T): T {
    return this.own.transaction(work);
  }

  close(): void {
    void this.own.close();
  }
}

/** By default, `.foldback/foldback.db` of the project around the working directory. The first write makes the file. */
export function openStore(path?: string): Store {
  return new Store(resolve(path ?? storeFileOf(nearestProject(process.cwd()))));
}
