import type { InertListener } from "../inert.ts";
import type { PureModules } from "./pure-modules.ts";
import { eachTakingInert, takingInert } from "./taking-inert.ts";

/** The web's streams, which are also globals. Compression is left out, as its bytes differ between engines. */
const WEB_STREAMS = [
  ...["ReadableStream", "WritableStream", "TransformStream", "TextEncoderStream", "TextDecoderStream"],
  ...["ByteLengthQueuingStrategy", "CountQueuingStrategy"],
];

function globalsNamed(names: string[]): object {
  return Object.defineProperties(
    {},
    Object.fromEntries(names.map((name) => [name, { get: () => Reflect.get(globalThis, name), enumerable: true }])),
  );
}

/** The built-in modules that only compute, by name. */
export function pureBuiltins(modules: PureModules, listener: InertListener): Record<string, () => object> {
  function assertion(real: object): object {
    const call = (...args: unknown[]): unknown => Reflect.apply(real as () => void, undefined, args);
    const assert = takingInert("assert", call, listener);
    return Object.assign(assert, eachTakingInert("assert", real, listener), { strict: assert });
  }
  const strictAssert = (): object => assertion(modules.load("assert").strict as object);
  return {
    assert: () => Object.assign(assertion(modules.load("assert")), { strict: strictAssert() }),
    "assert/strict": strictAssert,
    buffer: () => globalsNamed(["Buffer", "Blob", "File", "atob", "btoa"]),
    events: () => modules.load("events"),
    querystring: () => eachTakingInert("querystring", modules.load("querystring"), listener),
    stream: () => modules.load("stream"),
    "stream/promises": () => eachTakingInert("stream", modules.load("stream").promises as object, listener),
    "stream/web": () => globalsNamed(WEB_STREAMS),
    string_decoder: () => modules.load("string_decoder"),
    util: () => eachTakingInert("util", modules.load("util"), listener),
    "util/types": () => ({ ...(modules.load("util").types as object) }),
  };
}
