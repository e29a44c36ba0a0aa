import type { Outline } from "../machine/locate/outline.ts";

/** A workflow or machine file, bundled for the sandbox. */
export interface Bundle {
  /** The body of an async function of `__foldback`, a `BundleHost`. */
  code: string;
  /** The project's root, absolute, with forward slashes. */
  root: string;
  xstate: { version: string; own: boolean };
}

export interface BundleRequest {
  file: string;
  /** Installed packages to replace by inert values. */
  without: string[];
}

export type FileAnswer =
  | { kind: "file"; size: number; text?: string }
  | { kind: "folder"; entries?: { name: string; folder: boolean }[] }
  | { kind: "missing" | "refused" };

/** A value is withheld where it is a credential. */
export type EnvAnswer = { value: string | null } | { withheld: true };

/** All that the sandbox may ask about a project's files. Nothing here writes. */
export interface CodeReader {
  bundle(request: BundleRequest): Promise<Bundle>;
  outline(request: BundleRequest): Promise<Outline>;
  /** Where lines and columns of a bundle came from. */
  origins(request: BundleRequest, frames: number[][]): Promise<{ file: string; line: number }[]>;
  /** This and `env` are asked while the user's code runs, so they answer at once. */
  file(path: string, content: boolean): FileAnswer;
  env(name: string): EnvAnswer;
}
