import { Buffer } from "buffer/index.js";

// The package lacks `base64url`, and parts from Node where UTF-8 or hexadecimal is broken.

const { from, byteLength, isEncoding } = Buffer;
const { toString: decode, write } = Buffer.prototype;
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

const isUrlSafe = (encoding: unknown): boolean => typeof encoding === "string" && /^base64url$/i.test(encoding);

/** The arguments of a call that turns text into bytes, as the package needs them. */
function readable([value, ...rest]: unknown[]): unknown[] {
  const isHex = typeof value === "string" && rest.some((each) => /^hex$/i.test(String(each)));
  const valid = isHex ? value.match(/^(?:[\da-f]{2})*/i)?.[0] : value;
  return [valid, ...rest.map((each) => (isUrlSafe(each) ? "base64" : each))];
}

Object.assign(Buffer, {
  from: (...args: unknown[]) => Reflect.apply(from, Buffer, readable(args)),
  byteLength: (text: string, encoding?: string) => byteLength(text, isUrlSafe(encoding) ? "base64" : encoding),
  isEncoding: (encoding: string) => isUrlSafe(encoding) || isEncoding(encoding),
});

Object.assign(Buffer.prototype, {
  write(this: Buffer, ...args: unknown[]): number {
    return Reflect.apply(write, this, readable(args));
  },
  toString(this: Buffer, encoding = "utf8", start = 0, end = Number.POSITIVE_INFINITY): string {
    if (/^utf-?8$/i.test(encoding)) return utf8.decode(this.subarray(Math.max(start, 0), Math.max(end, 0)));
    if (!isUrlSafe(encoding)) return decode.call(this, encoding, start, end);
    return decode.call(this, "base64", start, end).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  },
});

export { Buffer };
