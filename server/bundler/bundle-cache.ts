import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { ReadRoutes } from "../../shared/queries/worker/reads.ts";
import type { BundleRequest } from "../../shared/sandbox/code-reader.ts";
import { isJsonFile } from "../../shared/values/is-json-file.ts";
import type { BuiltBundle } from "./bundle.ts";
import { readCached, writeCached } from "./disk-cache.ts";
import { type FileStamps, stampsOf, unchanged, writtenSince } from "./file-stamps.ts";
import { distFile } from "./package-files.ts";

interface CachedBundle {
  /** Starts the keys of its parts in the disk cache. */
  key: string;
  /** Of every file that went into it. */
  stamps: FileStamps;
  graph: string[];
  /** Those that have been read so far, each as the text that is sent. */
  parts: { bundle?: string; sourceMap?: string; outline?: string };
}

/** The project's code, bundled on demand and kept, in memory and on disk, until a file that went into it changes. */
export class BundleCache {
  private bundles = new Map<string, Promise<CachedBundle>>();
  private watched: FileStamps = {};
  private changes = 0;

  constructor(private readonly root: string) {}

  /** Rises when any file that was bundled or read has changed. */
  version(): number {
    this.forgetIfChanged();
    return this.changes;
  }

  /** A file that is already watched keeps its earlier stamp, so that no change is missed. */
  watch(stamps: FileStamps): void {
    this.watched = { ...stamps, ...this.watched };
  }

  bundleJson(request: BundleRequest): Promise<string> {
    return this.part(request, "bundle");
  }

  async outlineJson(request: BundleRequest): Promise<string> {
    const { key, graph, parts } = await this.cached(request);
    parts.outline ??= readCached(`${key} outline`)?.toString();
    if (parts.outline === undefined) {
      parts.outline = await this.buildOutline(request, graph);
      writeCached(`${key} outline`, parts.outline);
    }
    return parts.outline;
  }

  /** The file and all that it reaches by relative imports, relative to the root. */
  async importGraph(file: string): Promise<string[]> {
    return (await this.cached({ file, without: [] })).graph;
  }

  /** The user's files and lines for stack frames, each a line and a column of the bundle. Our own are left out. */
  async origins(request: BundleRequest, frames: number[][]): Promise<ReturnType<ReadRoutes["origins"]>> {
    const { originalPositionFor, TraceMap } = await import("@jridgewell/trace-mapping");
    const map = new TraceMap(await this.part(request, "sourceMap"));
    return frames.flatMap(([line, column]) => {
      if (line <= 0) return [];
      const origin = originalPositionFor(map, { line, column: column - 1 });
      if (!origin.source) return [];
      const isOurs = origin.source.startsWith("foldback:") || join(this.root, origin.source).startsWith(distFile());
      return isOurs ? [] : [{ file: origin.source, line: origin.line }];
    });
  }

  private forgetIfChanged(): void {
    if (unchanged(this.watched)) return;
    this.changes++;
    this.bundles = new Map();
    this.watched = stampsOf(Object.keys(this.watched));
  }

  private async part(request: BundleRequest, name: "bundle" | "sourceMap"): Promise<string> {
    const { key, parts } = await this.cached(request);
    parts[name] ??= readCached(`${key} ${name}`)?.toString();
    // The disk cache may have dropped this part and kept the others.
    parts[name] ??= (await this.build(request)).parts[name];
    return parts[name] as string;
  }

  private cached(request: BundleRequest): Promise<CachedBundle> {
    this.forgetIfChanged();
    const name = this.nameOf(request);
    const bundle = this.bundles.get(name) ?? this.loadOrBuild(request);
    this.bundles.set(name, bundle);
    return bundle;
  }

  private nameOf({ file, without }: BundleRequest): string {
    return JSON.stringify([distFile(), this.root, file, without]);
  }

  private async loadOrBuild(request: BundleRequest): Promise<CachedBundle> {
    const text = readCached(this.nameOf(request))?.toString();
    const stored: Partial<CachedBundle> = text ? JSON.parse(text) : {};
    if (!stored.stamps || !unchanged(stored.stamps)) return this.build(request);
    this.watch(stored.stamps);
    return stored as CachedBundle;
  }

  private async build(request: BundleRequest): Promise<CachedBundle> {
    const { buildBundle } = await import("./bundle.ts");
    const { BundleInputs } = await import("./bundle-inputs.ts");
    const inputs = new BundleInputs();
    // A new build of Foldback makes every bundle stale.
    inputs.paths.add(distFile("engine.js"));
    const startedAt = Date.now();
    let built: BuiltBundle;
    try {
      built = await buildBundle(this.root, request.file, request.without, inputs);
    } catch (error) {
      this.watch(stampsOf(inputs.paths));
      throw error;
    }
    const stamps = stampsOf(inputs.paths);
    if (writtenSince(stamps, startedAt)) return this.build(request);
    this.watch(stamps);
    return this.save(this.nameOf(request), built, stamps);
  }

  private save(name: string, { bundle, sourceMap, graph }: BuiltBundle, stamps: FileStamps): CachedBundle {
    const key = createHash("sha256").update(name).update(JSON.stringify(stamps)).digest("hex");
    const parts = { bundle: JSON.stringify({ ...bundle, edition: key }), sourceMap };
    for (const [part, content] of Object.entries(parts)) writeCached(`${key} ${part}`, content);
    writeCached(name, JSON.stringify({ key, stamps, graph, parts: {} } satisfies CachedBundle));
    return { key, stamps, graph, parts };
  }

  private async buildOutline(request: BundleRequest, graph: string[]): Promise<string> {
    const { outlineOf, outlineOfJson } = await import("./outline/outline.ts");
    if (isJsonFile(request.file)) {
      const text = new TextDecoder().decode(readFileSync(join(this.root, graph[0])));
      return JSON.stringify(outlineOfJson(text, request.file));
    }
    const { code } = JSON.parse(await this.part(request, "bundle"));
    return JSON.stringify(outlineOf(code, await this.part(request, "sourceMap"), graph));
  }
}
