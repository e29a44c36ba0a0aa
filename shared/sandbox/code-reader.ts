import type { Outline } from "../machine/locate/outline.ts";

/** A stretch of a bundle, with lines and columns counted from 1 as in a stack trace. The end is not in it. */
export type CodeSpan = [fromLine: number, fromColumn: number, toLine: number, toColumn: number];

/** Which of a bundle's code a machine's state can depend on. */
export interface StateSlice {
  /** The project's code, as opposed to its packages'. */
  own: CodeSpan[];
  /** The parts of that which no state depends on. */
  apart: CodeSpan[];
  /** The names that are written in the other parts. */
  words: string[];
  /** The id under which each call mounts a machine, or null where the code computes it. */
  mountIds: (string | null)[];
}

/** A `createMachine` call that an import doesn't reach, as a function that can be run alone. */
export interface LiftedCall {
  code: string;
  /** The function or class that it stands in. */
  maker: string | null;
  /** Whether it is in the file that was asked for, and not in one which that imports. */
  isInEntry: boolean;
  /** What it uses of the values that only the running program has. */
  unknowns: string[];
  /** Whether those may decide which states, transitions or implementations there are. */
  shapesChart: boolean;
}

/** A workflow or machine file, bundled for the sandbox. */
export interface Bundle {
  /** The body of an async function of `__foldback`, a `BundleHost`. */
  code: string;
  /** Changes with any file that went into it, Foldback's own included. */
  edition: string;
  /** The project's root, absolute, with forward slashes. */
  root: string;
  xstate: { version: string; own: boolean };
  slice: StateSlice;
  liftedCalls: LiftedCall[];
  /** The user's names that the bundler changed. */
  renamed: [bundled: string, written: string][];
  /** Nothing in it, such as a counter of ids, can carry over from one replay to the next. */
  isStateless: boolean;
}

export interface BundleRequest {
  file: string;
  /** Installed packages to replace by inert values. */
  without: string[];
}

export type FileAnswer =
  /** The content is `text` where it is UTF-8, and otherwise `base64`. */
  | { kind: "file"; size: number; text?: string; base64?: string }
  | { kind: "folder"; entries?: { name: string; folder: boolean }[] }
  | { kind: "missing" | "refused" };

/** Environment variables. A credential's value is null. */
export type EnvValues = Record<string, string | null>;

export type EnvFileAnswer = EnvValues | "missing" | "refused";

/** The functions of `node:os` that are answered. */
export const SYSTEM_FACTS = [
  ...(["platform", "arch", "type", "release", "version", "machine", "endianness", "hostname"] as const),
  ...(["homedir", "tmpdir", "userInfo", "cpus", "availableParallelism", "totalmem"] as const),
];

export type SystemFact = (typeof SYSTEM_FACTS)[number];

/** The scripts in dist/modules. */
export const PURE_MODULES = [
  ...(["assert", "buffer", "dotenv", "events", "hashes", "language"] as const),
  ...(["querystring", "stream", "string_decoder", "util"] as const),
];

export type PureModuleName = (typeof PURE_MODULES)[number];

/** The project's code as it once was. */
export interface CodeVersion {
  /** Names it in reads, until it is closed. */
  id: string;
  /** Says when it was, in a sentence: "at main", or "before the edit". */
  when: string;
}

export interface VersionReader {
  /** `name` is a git ref on the command line, and the id of the edits' base on the page. */
  openVersion(name: string): Promise<CodeVersion>;
  closeVersion(id: string): Promise<unknown>;
}

/** All that the sandbox may ask about a project's files. Nothing here writes. */
export interface CodeReader {
  bundle(request: BundleRequest): Promise<Bundle>;
  /** The `edition` of that bundle, without its code. */
  edition(request: BundleRequest): Promise<string>;
  outline(request: BundleRequest): Promise<Outline>;
  /** Whether the file lies in a Smithers project. */
  usesSmithers(file: string): Promise<boolean>;
  /** Where lines and columns of a bundle came from. */
  origins(request: BundleRequest, frames: number[][]): Promise<{ file: string; line: number }[]>;
  /** This and those below are asked while the user's code runs, so they answer at once. */
  file(path: string, content: boolean): FileAnswer;
  env(): EnvValues;
  envFile(path: string): EnvFileAnswer;
  system(fact: SystemFact): unknown;
  /** The body of a CommonJS module. */
  pureModule(name: PureModuleName): string;
}
