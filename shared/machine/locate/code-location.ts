/** A line of the user's code, with its neighbours. */
export interface CodeLocation {
  /** Relative to the project's root. */
  file: string;
  line: number;
  excerpt: { firstLine: number; lines: string[] };
}
