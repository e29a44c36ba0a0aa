import { join } from "node:path";
import type { ReadRoutes } from "../../shared/queries/worker/reads.ts";
import { escapedCharacter } from "../../shared/values/visible-text.ts";
import type { BuiltBundle } from "./bundle.ts";
import { readCached, writeCached } from "./disk-cache.ts";
import { distFile } from "./package-files.ts";

export interface BundleParts extends Pick<BuiltBundle, "graph" | "jsonText"> {
  /** Stands for the bundle's content, and starts the keys of its parts in the disk cache. */
  key: string;
  /** The `Bundle`, as the text that is sent. */
  json: string;
  sourceMap: string | Buffer;
}

/** V8 reads and parses text that is all ASCII sooner. */
function inAscii(json: string): string {
  return json.replace(/[\u0080-\uffff]/g, escapedCharacter);
}

export function partsOf({ bundle, ...rest }: BuiltBundle, key: string): BundleParts {
  return { ...rest, key, json: inAscii(JSON.stringify({ ...bundle, edition: key })) };
}

/** One build of a file. It reads none of the project's files, so it stays true to itself after they are edited. */
export class BundledFile {
  private outline: string | undefined;

  constructor(
    private readonly root: string,
    private readonly file: string,
    readonly parts: BundleParts,
  ) {}

  async outlineJson(): Promise<string> {
    const key = `${this.parts.key} outline`;
    this.outline ??= readCached(key)?.toString();
    if (this.outline === undefined) {
      this.outline = await this.buildOutline();
      writeCached(key, this.outline);
    }
    return this.outline;
  }

  /** The user's files and lines for stack frames, each a line and a column of the bundle. Our own are left out. */
  async origins(frames: number[][]): Promise<ReturnType<ReadRoutes["origins"]>> {
    const { originalPositionFor, TraceMap } = await import("@jridgewell/trace-mapping");
    const map = new TraceMap(this.parts.sourceMap.toString());
    return frames.flatMap(([line, column]) => {
      if (line <= 0) return [];
      const origin = originalPositionFor(map, { line, column: column - 1 });
      if (!origin.source) return [];
      const isOurs = origin.source.startsWith("foldback:") || join(this.root, origin.source).startsWith(distFile());
      return isOurs ? [] : [{ file: origin.source, line: origin.line }];
    });
  }

  private async buildOutline(): Promise<string> {
    const { outlineOf, outlineOfJson } = await import("./outline/outline.ts");
    const { json, sourceMap, graph, jsonText } = this.parts;
    if (jsonText !== undefined) return JSON.stringify(outlineOfJson(jsonText, this.file));
    return JSON.stringify(outlineOf(JSON.parse(json).code, sourceMap.toString(), graph));
  }
}
