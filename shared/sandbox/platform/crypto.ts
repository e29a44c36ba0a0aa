import type { RandomSource } from "../clock.ts";
import { type InertListener, inert, withInertRest } from "../inert.ts";
import type * as Hashes from "../modules/hashes.ts";
import type { PureModules } from "./pure-modules.ts";
import { eachTakingInert, takingInert } from "./taking-inert.ts";

/** The worker's own, from before the sandbox replaced it. */
const realCrypto = globalThis.crypto;
/** The methods that draw no random number. */
const REPEATABLE = ["digest", "importKey", "exportKey", "deriveBits", "deriveKey", "verify", "decrypt"] as const;

function subtleOf(listener: InertListener): object {
  function real(name: keyof SubtleCrypto): (...args: unknown[]) => unknown {
    const call = (...args: unknown[]): unknown => Reflect.apply(realCrypto.subtle[name], realCrypto.subtle, args);
    return takingInert(`crypto.subtle.${name}`, call, listener);
  }
  function sign(algorithm: string | Algorithm, ...rest: unknown[]): unknown {
    const isHmac = /^hmac$/i.test(typeof algorithm === "string" ? algorithm : algorithm.name);
    return (isHmac ? real("sign") : inert("crypto.subtle.sign", listener))(algorithm, ...rest);
  }
  const methods = Object.fromEntries(REPEATABLE.map((name) => [name, real(name)]));
  return withInertRest("crypto.subtle", { ...methods, sign }, listener);
}

/** The global `crypto`. */
export function webCrypto(random: RandomSource, listener: InertListener): RandomSource {
  return Object.assign({ subtle: subtleOf(listener) }, random);
}

/** `node:crypto`. */
export function cryptoModule(web: RandomSource, modules: PureModules, listener: InertListener): object {
  const { createBunHasher: _, ...hashes } = modules.load<typeof Hashes>("hashes");
  const randomBytes = (size: number): Uint8Array => web.getRandomValues(Buffer.alloc(size));
  return { ...eachTakingInert("crypto", hashes, listener), ...web, webcrypto: web, randomBytes };
}
