import type { Fingerprint, NewSummaries } from "../../shared/queries/summaries/summary-store.ts";
import type { Run } from "../../shared/runs/run.ts";
import { isShort } from "../../shared/runs/run-length.ts";
import { addToGroup, remembered } from "../../shared/values/groups.ts";
import { readCached, writeCached } from "../bundler/disk-cache.ts";
import { stampsOf } from "../bundler/file-stamps.ts";
import { distFile } from "../bundler/package-files.ts";
import type { RunSources } from "../sources/run-sources.ts";
import type { ProjectConfig } from "./find.ts";

interface KeptSummary extends Fingerprint {
  run: string;
  stamp: string;
  /** When it was made, as `toDateString` gives it. */
  day: string;
  reads: string;
  /** The `Summary`, which is only ever passed on. */
  json: string;
}

/** The file's first line. Each further line is the summary of the entry with that index. */
interface CacheIndex {
  setting: string;
  /** Most entries have the same day, reads and resting stamp, so they hold indexes into this. */
  texts: (string | null)[];
  entries: [run: string, stamp: string, content: string, resting: number, day: number, reads: number][];
}

const today = (): string => new Date().toDateString();

/** The zone's offset and name in winter and in summer. Asking `Intl` for its id would take 15 ms. */
function timeZone(): string[] {
  const year = new Date().getFullYear();
  return [0, 6].map((month) => new Date(year, month).toString());
}

/** A caption leaves out a deadline's day where that is today. */
const hasDeadline = ({ standing }: Run): boolean => standing?.tasks.some((task) => "deadline" in task) ?? false;

/** A project's summaries, in one file of the disk cache. */
export class SummaryCache {
  private readonly name: string;
  private loaded: Map<string, KeptSummary> | undefined;

  constructor(
    { root, db }: ProjectConfig,
    private readonly sources: RunSources,
  ) {
    this.name = JSON.stringify(["summaries", distFile(), root, db]);
  }

  /** The JSON of what `SummaryStore.kept` gives. */
  async find(ids: string[] | undefined): Promise<string> {
    if (this.entries.size === 0) return "[]";
    const { runs } = await this.sources.list();
    const wanted = ids && new Set(ids);
    const day = today();
    const candidates = runs.flatMap((run) => {
      const entry = this.entries.get(run.id);
      const isWanted = wanted ? wanted.has(run.id) : isShort(run);
      return isWanted && entry?.stamp === run.stamp && (entry.day === day || !hasDeadline(run)) ? entry : [];
    });
    await this.dropChanged(candidates);
    const groups = new Map<string, string[]>();
    for (const { run, reads, json } of candidates) if (this.entries.has(run)) addToGroup(groups, reads, json);
    return `[${Array.from(groups, ([reads, texts]) => `{"reads":${JSON.stringify(reads)},"summaries":[${texts}]}`)}]`;
  }

  /** Reads no run whose fingerprint is known for the stores as they rest now. */
  async fingerprints(ids: string[]): Promise<Fingerprint[]> {
    const resting = this.sources.restingStamp();
    const contents = new Map<string, string>();
    for (const id of resting === undefined ? [] : ids) {
      const entry = this.entries.get(id);
      if (entry && entry.resting === resting) contents.set(id, entry.content);
    }
    const unknown = ids.filter((id) => !contents.has(id));
    for (const [index, content] of (await this.sources.fingerprints(unknown)).entries())
      contents.set(unknown[index], content);
    return ids.map((id) => ({ content: contents.get(id) as string, resting }));
  }

  add(groups: NewSummaries[]): void {
    const day = today();
    for (const { reads, summaries, fingerprints } of groups) {
      for (const [index, summary] of summaries.entries()) {
        const { run, stamp } = summary;
        this.entries.set(run, { run, stamp, ...fingerprints[index], day, reads, json: JSON.stringify(summary) });
      }
    }
  }

  /** Leaves out the runs that were gone when the list was last read. */
  save(): void {
    const listed = this.sources.lastListed();
    const kept = [...this.entries.values()].filter(({ run }) => listed.has(run));
    const texts = new Map<string | null, number>();
    const indexOf = (text: string | undefined): number => remembered(texts, text ?? null, () => texts.size);
    const entries = kept.map(({ run, stamp, content, resting, day, reads }): CacheIndex["entries"][number] => {
      return [run, stamp, content, indexOf(resting), indexOf(day), indexOf(reads)];
    });
    const index: CacheIndex = { setting: this.setting(), texts: [...texts.keys()], entries };
    writeCached(this.name, [JSON.stringify(index), ...kept.map(({ json }) => json)].join("\n"));
  }

  /** Where the stores may have been written to since, it reads the runs' content again. */
  private async dropChanged(entries: KeptSummary[]): Promise<void> {
    const resting = this.sources.restingStamp();
    const unsure = entries.filter((entry) => resting === undefined || entry.resting !== resting);
    const fingerprints = await this.fingerprints(unsure.map(({ run }) => run));
    for (const [index, entry] of unsure.entries()) {
      if (entry.content === fingerprints[index].content) entry.resting = fingerprints[index].resting;
      else this.entries.delete(entry.run);
    }
    if (resting !== undefined && unsure.length > 0) this.save();
  }

  private get entries(): Map<string, KeptSummary> {
    this.loaded ??= this.load();
    return this.loaded;
  }

  /** Another build of Foldback, or another time zone, makes every summary stale. */
  private setting(): string {
    return JSON.stringify([stampsOf([distFile("engine.js")]), timeZone()]);
  }

  private load(): Map<string, KeptSummary> {
    const [first, ...summaries] = readCached(this.name)?.toString().split("\n") ?? [];
    const index: CacheIndex | undefined = first ? JSON.parse(first) : undefined;
    if (index?.setting !== this.setting()) return new Map();
    const texts = index.texts as string[];
    const entries = new Map<string, KeptSummary>();
    for (const [line, [run, stamp, content, resting, day, reads]] of index.entries.entries()) {
      const json = summaries[line];
      entries.set(run, { run, stamp, content, resting: texts[resting], day: texts[day], reads: texts[reads], json });
    }
    return entries;
  }
}
