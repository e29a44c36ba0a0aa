import type { Row } from "../../runs/row.ts";
import { formatPath } from "../../values/entries.ts";
import { remembered } from "../../values/groups.ts";
import { Censor } from "./censor.ts";
import { findSecrets } from "./secrets-in-value.ts";

/** A path whose value looks secret, such as `payload.headers[0][1]`. */
export interface SecretPath {
  path: string;
  /** The seqs of the rows that have it. Empty for a path in the input or in `auth`. */
  seqs: number[];
}

/** Where a run's input, rows and `auth` hold what looks secret. The paths themselves are safe to print. */
export function secretPaths(input: unknown, rows: Pick<Row, "seq" | "payload">[], auth?: unknown): SecretPath[] {
  const seqsByPath = new Map<string, Set<number>>();
  const secrets: unknown[] = [];

  function search(value: unknown, root: string, seq?: number): void {
    findSecrets(value, (secret, path) => {
      const seqs = remembered(seqsByPath, formatPath(path, root), () => new Set());
      if (seq !== undefined) seqs.add(seq);
      secrets.push(secret);
    });
  }

  search(auth, "auth");
  search(input, "input");
  for (const { payload, seq } of rows) search(payload, "payload", seq);
  // A path may run through a key that is itself a secret.
  const censor = new Censor();
  censor.learn({ secrets });
  return Array.from(seqsByPath, ([path, seqs]) => ({ path: censor.text(path), seqs: [...seqs] }));
}
