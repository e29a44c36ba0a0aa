import { createHash } from "node:crypto";
import { Script } from "node:vm";
import { readCached, writeCached } from "../bundler/disk-cache.ts";

/** Compiling takes most of a short command's time, so V8's work is kept beside the bundles. */
export class CompiledScripts {
  private readonly unsaved = new Map<string, Script>();

  /** `edition` stands for the source, which spares hashing it. */
  compile(source: string, edition = createHash("sha1").update(source).digest("hex")): Script {
    const key = `${process.versions.v8} ${edition}`;
    const cachedData = readCached(key);
    const script = new Script(source, { cachedData });
    if (!cachedData || script.cachedDataRejected) this.unsaved.set(key, script);
    return script;
  }

  /** V8 compiles a function when it is first called, so this is best done late. */
  save(): void {
    for (const [key, script] of this.unsaved) writeCached(key, script.createCachedData());
    this.unsaved.clear();
  }
}
