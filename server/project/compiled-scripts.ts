import { createHash } from "node:crypto";
import { Script } from "node:vm";
import { readCached, writeCached } from "../bundler/disk-cache.ts";

interface CompiledScript {
  script: Script;
  /** The kinds of work whose functions its cached code has. */
  covered: Set<string>;
}

/** Compiling takes most of a short command's time, so V8's work is kept beside the bundles. */
export class CompiledScripts {
  private readonly unsaved = new Map<string, CompiledScript>();

  /** `edition` stands for the source, which spares hashing it. */
  compile(source: string, edition = createHash("sha1").update(source).digest("hex")): Script {
    const key = `${process.versions.v8} ${edition}`;
    const cachedData = readCached(key);
    const script = new Script(source, { cachedData });
    const covered = script.cachedDataRejected === false ? readCached(`${key} covers`)?.toString().split(" ") : [];
    this.unsaved.set(key, { script, covered: new Set(covered) });
    return script;
  }

  /** V8 compiles a function when it is first called, so each new kind of work adds to what is kept. */
  saveAfter(work: string): void {
    for (const [key, { script, covered }] of this.unsaved) {
      if (covered.has(work)) continue;
      writeCached(key, script.createCachedData());
      writeCached(`${key} covers`, [...covered.add(work)].join(" "));
    }
    this.unsaved.clear();
  }
}
