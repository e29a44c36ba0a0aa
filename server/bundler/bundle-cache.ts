import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ReadRoutes } from "../../shared/queries/worker/reads.ts";
import type { CodeDrift, RunRecord } from "../../shared/runs/run.ts";
import { isJsonFile } from "../../shared/values/is-json-file.ts";
import type { Built } from "./bundle.ts";
import { BundleInputs } from "./bundle-inputs.ts";
import { readCached, writeCached } from "./disk-cache.ts";
import { type Marks, marksOf, unchanged, writtenSince } from "./file-marks.ts";
import { distFile } from "./package-files.ts";

interface Wanted {
  file: string;
  without: string[];
}

/** A bundle's parts, each as the text that is sent. */
interface Entry {
  key: string;
  marks: Marks;
  graph: string[];
  parts: { bundle?: string; sourceMap?: string; outline?: string };
}

const sha256 = (content: string | Buffer): string => createHash("sha256").update(content).digest("hex");

/** The project's code, bundled on demand and kept, in memory and on disk, until a file that went into it changes. */
export class BundleCache {
  private entries = new Map<string, Promise<Entry>>();
  private watched: Marks = {};
  private changes = 0;

  constructor(private readonly root: string) {}

  /** Rises when any file that was bundled or read has changed. */
  version(): number {
    if (!unchanged(this.watched)) {
      this.changes++;
      this.entries = new Map();
      this.watched = marksOf(Object.keys(this.watched));
    }
    return this.changes;
  }

  watch(marks: Marks): void {
    this.watched = { ...marks, ...this.watched };
  }

  bundleJson(wanted: Wanted): Promise<string> {
    return this.part(wanted, "bundle");
  }

  async outlineJson(wanted: Wanted): Promise<string> {
    const entry = await this.entry(wanted);
    entry.parts.outline ??= readCached(`${entry.key} outline`)?.toString();
    if (entry.parts.outline === undefined) {
      const { outlineOf, outlineOfJson } = await import("./outline/outline.ts");
      const outline = isJsonFile(wanted.file)
        ? outlineOfJson(new TextDecoder().decode(readFileSync(join(this.root, entry.graph[0]))), wanted.file)
        : outlineOf(JSON.parse(await this.part(wanted, "bundle")).code, await this.part(wanted, "sourceMap"));
      entry.parts.outline = JSON.stringify(outline);
      writeCached(`${entry.key} outline`, entry.parts.outline);
    }
    return entry.parts.outline;
  }

  async origins(wanted: Wanted, frames: number[][]): Promise<ReturnType<ReadRoutes["origins"]>> {
    const { originalPositionFor, TraceMap } = await import("@jridgewell/trace-mapping");
    const map = new TraceMap(await this.part(wanted, "sourceMap"));
    return frames.flatMap(([line, column]) => {
      const origin = line > 0 ? originalPositionFor(map, { line, column: column - 1 }) : undefined;
      const users =
        origin?.source &&
        !origin.source.startsWith("foldback:") &&
        !join(this.root, origin.source).startsWith(distFile());
      return users ? [{ file: origin.source as string, line: origin.line }] : [];
    });
  }

  /** Smithers hashes the entry's text, and the absolute paths and texts of its relative imports. */
  async drift({ run, recorded }: RunRecord): Promise<CodeDrift> {
    if (!recorded?.entryHash || run.workflow === null) return "unknown";
    const { graph } = await this.entry({ file: run.workflow, without: [] });
    const hashes = graph.map((file) => sha256(readFileSync(join(this.root, file))));
    if (hashes[0] !== recorded.entryHash) return "entry";
    if (graph.length === 1) return "same";
    if (!recorded.graphHash || !recorded.root) return "unknown";
    const parts = graph.map((file, index) => `${recorded.root}/${file}:${hashes[index]}`);
    return sha256(parts.sort().join("|")) === recorded.graphHash ? "same" : "imports";
  }

  private async part(wanted: Wanted, name: "bundle" | "sourceMap"): Promise<string> {
    const { key, parts } = await this.entry(wanted);
    parts[name] ??= readCached(`${key} ${name}`)?.toString() ?? (await this.build(wanted)).parts[name];
    return parts[name] as string;
  }

  private entry(wanted: Wanted): Promise<Entry> {
    this.version();
    const name = this.nameOf(wanted);
    let entry = this.entries.get(name);
    if (!entry) {
      const stored: Entry | undefined = JSON.parse(readCached(name)?.toString() ?? "null") ?? undefined;
      const fresh = stored && unchanged(stored.marks);
      if (fresh) this.watch(stored.marks);
      entry = fresh ? Promise.resolve(stored) : this.build(wanted);
      this.entries.set(name, entry);
    }
    return entry;
  }

  private nameOf({ file, without }: Wanted): string {
    return JSON.stringify([distFile(), this.root, file, without]);
  }

  private async build(wanted: Wanted): Promise<Entry> {
    const { buildBundle } = await import("./bundle.ts");
    const inputs = new BundleInputs();
    inputs.paths.add(distFile("engine.js"));
    const started = Date.now();
    let built: Built;
    try {
      built = await buildBundle(this.root, wanted.file, wanted.without, inputs);
    } catch (error) {
      this.watch(marksOf(inputs.paths));
      throw error;
    }
    const marks = marksOf(inputs.paths);
    if (writtenSince(marks, started)) return this.build(wanted);
    this.watch(marks);
    const name = this.nameOf(wanted);
    const entry = { key: sha256(name + JSON.stringify(marks)), marks, graph: built.graph, parts: {} };
    const parts = { bundle: JSON.stringify(built.bundle), sourceMap: built.sourceMap };
    for (const [part, content] of Object.entries(parts)) writeCached(`${entry.key} ${part}`, content);
    writeCached(name, JSON.stringify(entry));
    return { ...entry, parts };
  }
}
