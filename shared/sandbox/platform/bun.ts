import { inertName } from "../../values/inert-mark.ts";
import { type InertListener, withInertRest } from "../inert.ts";
import type * as Hashes from "../modules/hashes.ts";
import { pathOfUrl, urlOfPath } from "./paths.ts";
import type { ProjectFiles } from "./project-files.ts";
import type { PureModules } from "./pure-modules.ts";
import { takingInert } from "./taking-inert.ts";

const HASHERS = ["MD5", "SHA1", "SHA224", "SHA256", "SHA384", "SHA512", "SHA512_256"];

function bunFile(name: unknown, files: ProjectFiles, listener: InertListener): object {
  /** Where the file is refused, so is everything that is made from it. */
  function made<Content>(content: Content, make: (content: Content) => unknown): unknown {
    return inertName(content) === undefined ? make(content) : content;
  }
  const text = (): unknown => made(files.read(name, "utf8") as string, (whole) => whole.replace(/^\ufeff/, ""));
  const bytes = (): unknown => made(files.read(name) as Buffer, (buffer) => new Uint8Array(buffer));
  const known = {
    name,
    get size(): number {
      return files.kindOf(name) === "missing" ? 0 : files.stat(name).size;
    },
    text: async () => text(),
    json: async () => made(text() as string, JSON.parse),
    bytes: async () => bytes(),
    arrayBuffer: async () => made(bytes() as Uint8Array, ({ buffer }) => buffer),
    exists: async () => files.kindOf(name) === "file",
  };
  return withInertRest("Bun.file()", known, listener);
}

function hashersOf(modules: PureModules, listener: InertListener): object {
  const hashes = (): typeof Hashes => modules.load("hashes");
  const create = takingInert(
    "Bun.CryptoHasher",
    (name: string, key?: unknown) => hashes().createBunHasher(name, key),
    listener,
  );
  const hash = takingInert(
    "Bun.CryptoHasher.hash",
    (name: string, data: unknown, encoding?: BufferEncoding) => hashes().hash(name, data, encoding ?? "buffer"),
    listener,
  );

  /** The class of one algorithm, or without one the class that is told which. */
  function hasherClass(...algorithm: string[]): object {
    function Hasher(...args: unknown[]): unknown {
      return Reflect.apply(create, undefined, [...algorithm, ...args]);
    }
    Hasher.hash = (...args: unknown[]): unknown => Reflect.apply(hash, undefined, [...algorithm, ...args]);
    return Hasher;
  }

  const named = HASHERS.map((name) => [name, hasherClass(name.replace("_", "-"))]);
  return { CryptoHasher: hasherClass(), ...Object.fromEntries(named) };
}

/** The `Bun` global and the module `bun`, but for `env`. */
export function bunModule(files: ProjectFiles, modules: PureModules, listener: InertListener): object {
  return {
    file: (name: unknown) => bunFile(name, files, listener),
    fileURLToPath: pathOfUrl,
    pathToFileURL: (path: string) => urlOfPath(files.resolve(path)),
    ...hashersOf(modules, listener),
  };
}
