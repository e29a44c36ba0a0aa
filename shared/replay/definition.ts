import type { AnyMachineSnapshot } from "xstate";
import type { FoldDefinition } from "../fold/define-fold.ts";
import type { LintFinding } from "../lint/finding.ts";
import type { NextRow } from "./next-row.ts";

/** A machine that a file holds. */
export interface Definition {
  fold: FoldDefinition;
  /** Mistakes in the format that it was written in, which the lint can't see in the machine. */
  findings: LintFinding[];
  /** Where the format knows for itself which rows can come next. Otherwise they are found by trying. */
  nextRows?(snapshot: AnyMachineSnapshot): NextRow[];
  /** In such a format, the guards without code that the start may meet. */
  firstGuards?: string[];
}

/** Readers of machines in other formats. They are bundled with the file, so that they use its XState. */
export interface DefinitionReaders {
  /** Undefined where the export is in none of those formats. */
  readDefinition(value: unknown, name: string): Definition | undefined;
  readJsonDefinition(text: string, name: string): Definition;
}
