import { createHash } from "node:crypto";
import type { BundleRequest } from "../../shared/sandbox/code-reader.ts";
import type { BuiltBundle } from "./bundle.ts";
import { BundledFile, type BundleParts, partsOf } from "./bundled-file.ts";
import { readCached, writeCached } from "./disk-cache.ts";
import { type FileStamps, stampsOf, unchanged, writtenSince } from "./file-stamps.ts";
import { distFile } from "./package-files.ts";

/** What the disk cache holds of a bundle, besides its two large parts. */
interface CacheEntry extends Omit<BundleParts, "json" | "sourceMap"> {
  /** Of every file that went into it. */
  stamps: FileStamps;
}

/** The project's code, bundled on demand and kept, in memory and on disk, until a file that went into it changes. */
export class BundleCache {
  onWatch: ((stamps: FileStamps) => void) | undefined;
  private bundles = new Map<string, Promise<BundledFile>>();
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
    this.onWatch?.(stamps);
  }

  get(request: BundleRequest): Promise<BundledFile> {
    this.forgetIfChanged();
    const name = this.nameOf(request);
    const bundle = this.bundles.get(name) ?? this.loadOrBuild(request);
    this.bundles.set(name, bundle);
    return bundle;
  }

  /** The key of the file's bundle, which is not read where the cache has it. */
  async edition(request: BundleRequest): Promise<string> {
    return this.entryOf(this.nameOf(request))?.key ?? (await this.get(request)).parts.key;
  }

  /** The file and all that it reaches by relative imports, relative to the root. */
  async importGraph(file: string): Promise<string[]> {
    return (await this.get({ file, without: [] })).parts.graph;
  }

  private forgetIfChanged(): void {
    if (unchanged(this.watched)) return;
    this.changes++;
    this.bundles = new Map();
    this.watched = stampsOf(Object.keys(this.watched));
  }

  private nameOf({ file, without }: BundleRequest): string {
    return JSON.stringify([distFile(), this.root, file, without]);
  }

  private async loadOrBuild(request: BundleRequest): Promise<BundledFile> {
    const parts = this.load(this.nameOf(request)) ?? (await this.build(request));
    return new BundledFile(this.root, request.file, parts);
  }

  /** Undefined where a file that went into it has changed. From now on, those files are watched. */
  private entryOf(name: string): CacheEntry | undefined {
    const text = readCached(name)?.toString();
    const entry: CacheEntry | undefined = text ? JSON.parse(text) : undefined;
    if (!entry?.stamps || !unchanged(entry.stamps)) return undefined;
    this.watch(entry.stamps);
    return entry;
  }

  private load(name: string): BundleParts | undefined {
    const entry = this.entryOf(name);
    if (!entry) return undefined;
    const json = readCached(`${entry.key} bundle`)?.toString();
    const sourceMap = readCached(`${entry.key} sourceMap`);
    // The disk cache may have dropped one part and kept the others.
    return json && sourceMap ? { ...entry, json, sourceMap } : undefined;
  }

  private async build(request: BundleRequest): Promise<BundleParts> {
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

  private save(name: string, built: BuiltBundle, stamps: FileStamps): BundleParts {
    const key = createHash("sha256").update(name).update(JSON.stringify(stamps)).digest("hex");
    const parts = partsOf(built, key);
    const { json, sourceMap, ...rest } = parts;
    writeCached(`${key} bundle`, json);
    writeCached(`${key} sourceMap`, sourceMap);
    writeCached(name, JSON.stringify({ ...rest, stamps } satisfies CacheEntry));
    return parts;
  }
}
