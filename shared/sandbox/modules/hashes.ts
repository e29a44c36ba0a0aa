import { blake2b, blake2s } from "@noble/hashes/blake2.js";
import { hmac } from "@noble/hashes/hmac.js";
import { md5, ripemd160, sha1 } from "@noble/hashes/legacy.js";
import { pbkdf2 } from "@noble/hashes/pbkdf2.js";
import { sha224, sha256, sha384, sha512, sha512_224, sha512_256 } from "@noble/hashes/sha2.js";
import { sha3_224, sha3_256, sha3_384, sha3_512 } from "@noble/hashes/sha3.js";
import type { CHash } from "@noble/hashes/utils.js";
import { inertName } from "../../values/inert-mark.ts";
import { INEXACT } from "./inexact.ts";

// `Buffer` is the sandbox's global.

/** By name, in lower case and without punctuation. */
const ALGORITHMS = new Map<string, CHash>(
  Object.entries({
    ...{ md5, ripemd160, sha1, sha224, sha256, sha384, sha512, sha512224: sha512_224, sha512256: sha512_256 },
    ...{ sha3224: sha3_224, sha3256: sha3_256, sha3384: sha3_384, sha3512: sha3_512 },
    ...{ blake2b512: blake2b, blake2s256: blake2s },
  }),
);

interface HashState {
  update(bytes: Uint8Array): unknown;
  digest(): Uint8Array;
  clone(): HashState;
}

function algorithmOf(name: string): CHash | undefined {
  return ALGORITHMS.get(name.toLowerCase().replace(/[-/]/g, ""));
}

function bytesOf(data: unknown, encoding?: BufferEncoding): Uint8Array {
  if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return Buffer.from(data as string, encoding);
}

/** Node's `Hash` and `Hmac`, and Bun's `CryptoHasher`. */
class Hasher {
  /** An inert value that went in. The digest is then that. */
  #unknown: unknown;
  #state: HashState;
  /** Bun's hashers begin again after a digest, where Node's are spent. */
  readonly #begin: (() => HashState) | undefined;

  constructor(state: HashState, begin?: () => HashState) {
    this.#state = state;
    this.#begin = begin;
  }

  update(data: unknown, encoding?: BufferEncoding): this {
    if (inertName(data) === undefined) this.#state.update(bytesOf(data, encoding));
    else this.#unknown = data;
    return this;
  }

  digest(encoding?: BufferEncoding | "buffer"): unknown {
    const bytes = Buffer.from(this.#state.digest());
    if (this.#begin) this.#state = this.#begin();
    return this.#unknown ?? (encoding === undefined || encoding === "buffer" ? bytes : bytes.toString(encoding));
  }

  copy(): Hasher {
    const copy = new Hasher(this.#state.clone(), this.#begin);
    copy.#unknown = this.#unknown;
    return copy;
  }
}

export function createHash(name: string): Hasher | typeof INEXACT {
  const algorithm = algorithmOf(name);
  return algorithm ? new Hasher(algorithm.create()) : INEXACT;
}

export function createHmac(name: string, key: unknown): Hasher | typeof INEXACT {
  const algorithm = algorithmOf(name);
  return algorithm ? new Hasher(hmac.create(algorithm, bytesOf(key))) : INEXACT;
}

export function createBunHasher(name: string, key?: unknown): Hasher | typeof INEXACT {
  if (key !== undefined) return createHmac(name, key);
  const algorithm = algorithmOf(name);
  return algorithm ? new Hasher(algorithm.create(), algorithm.create) : INEXACT;
}

export function hash(name: string, data: unknown, encoding: BufferEncoding | "buffer" = "hex"): unknown {
  const hasher = createHash(name);
  return hasher === INEXACT ? INEXACT : hasher.update(data).digest(encoding);
}

export function pbkdf2Sync(password: unknown, salt: unknown, rounds: number, length: number, name: string): unknown {
  const algorithm = algorithmOf(name);
  if (!algorithm) return INEXACT;
  return Buffer.from(pbkdf2(algorithm, bytesOf(password), bytesOf(salt), { c: rounds, dkLen: length }));
}

export function timingSafeEqual(a: ArrayBufferView, b: ArrayBufferView): boolean {
  if (a.byteLength !== b.byteLength) throw new RangeError("The two buffers differ in length.");
  return Buffer.from(bytesOf(a)).equals(Buffer.from(bytesOf(b)));
}
