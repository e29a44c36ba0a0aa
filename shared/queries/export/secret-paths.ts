import type { Note, Recording, RowRecord, StateChange } from "../../machine/recording.ts";
import type { Row } from "../../runs/row.ts";
import type { SavedStates } from "../../runs/saved-states.ts";
import { formatPath } from "../../values/entries.ts";
import { remembered } from "../../values/groups.ts";
import { revive } from "../../values/kept.ts";
import { plural } from "../../values/preview.ts";
import { Censor } from "./censor.ts";
import { secretSearch } from "./secrets-in-value.ts";

/** A path whose value looks secret, such as `payload.headers[0][1]`. */
export interface SecretPath {
  path: string;
  /** The seqs of the rows that have it. Empty for a path in the input or in `auth`. */
  seqs: number[];
}

/** What an export holds besides the input and the rows. */
interface OtherContent {
  auth?: unknown;
  recording?: string;
  states?: SavedStates;
}

const MOST_LISTED = 50;

function describeSecretPath({ path, seqs }: SecretPath): string {
  if (seqs.length === 0) return path;
  const others = seqs.length > 1 ? ` and ${plural(seqs.length - 1, "other")}` : "";
  return `${path}, in row ${seqs[0]}${others}`;
}

/** The lines of a warning. */
export function listSecretPaths(found: SecretPath[]): string[] {
  const listed = found.slice(0, MOST_LISTED).map(describeSecretPath);
  if (found.length > listed.length) listed.push(`and ${plural(found.length - listed.length, "more path")}`);
  return listed;
}

/** Where a run's input, rows, states and `auth` hold what looks secret. The paths themselves are safe to print, and `censor` learns the secrets. */
export function secretPaths(
  input: unknown,
  rows: Pick<Row, "seq" | "payload" | "record">[],
  { auth, recording, states }: OtherContent = {},
  censor = new Censor(),
): SecretPath[] {
  const seqsByPath = new Map<string, Set<number>>();
  const secrets: unknown[] = [];

  function search(value: unknown, root: string, seq?: number): void {
    secretSearch((secret, path) => {
      const seqs = remembered(seqsByPath, formatPath(path, root), () => new Set());
      if (seq !== undefined) seqs.add(seq);
      secrets.push(secret);
    })(value);
  }

  function searchState({ context = [], result }: StateChange = {}, seq?: number): void {
    search(revive(result), "result", seq);
    for (const step of context) {
      if (step.length !== 2 && step.length !== 4) continue;
      const inPlace = step[0].reduceRight((inner, key) => ({ [key]: inner }), revive(step.at(-1)));
      search(inPlace, "context", seq);
    }
  }

  function searchNotes(notes: Note[], seq?: number): void {
    for (const note of notes) {
      if ("input" in note) search(revive(note.input), "input", seq);
      if ("state" in note) searchState(note.state, seq);
    }
  }

  search(auth, "auth");
  search(input, "input");
  const { opening = [], closing = [] }: Partial<Recording> = JSON.parse(recording ?? "{}");
  searchNotes([...opening, ...closing]);
  for (const { payload, record, seq } of rows) {
    search(recording ? revive(payload) : payload, "payload", seq);
    if (record === undefined) continue;
    const { before = [], state, during = [] }: RowRecord = JSON.parse(record);
    searchNotes([...before, ...during], seq);
    searchState(state, seq);
  }
  for (const [at, { context, patch, output, failure }] of states?.machines.flatMap(([, changes]) => changes) ?? []) {
    const seq = at < 0 ? undefined : at;
    searchState({ context: context === undefined ? patch : [[[], context]], result: output }, seq);
    search(failure, "failure", seq);
  }
  search(states?.renderFailure, "renderFailure");
  // A path may run through a key that is itself a secret.
  censor.learn({ secrets });
  return Array.from(seqsByPath, ([path, seqs]) => ({ path: censor.text(path), seqs: [...seqs] }));
}
