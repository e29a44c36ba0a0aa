/** The content of `data.bin`, which is not UTF-8. */
export const BINARY = Uint8Array.of(0, 255, 226, 130, 65);

const IMPORTS = `import assert from "node:assert"; import strict from "node:assert/strict";
  import { Buffer as Imported } from "node:buffer"; import crypto from "node:crypto";
  import EventEmitter, { once } from "node:events"; import fs from "node:fs"; import os from "node:os";
  import querystring from "node:querystring"; import { Readable, Transform } from "node:stream";
  import { pipeline } from "node:stream/promises"; import { StringDecoder } from "node:string_decoder";
  import * as util from "node:util";
  const thrown = (work) => { try { work(); return "nothing"; } catch (error) { return error.name; } };`;

/** A module's code that leaves in `answers` the value of each expression, by its text. */
export function programOf(expressions: string[]): string {
  const entries = expressions.map((expression) => `${JSON.stringify(expression)}: ${expression}`);
  return `${IMPORTS}\nconst answers = {\n${entries.join(",\n")}\n};`;
}

const HASHES = ["md5", "sha1", "SHA256", "sha384", "sha512", "sha512-256", "sha3-256", "ripemd160", "blake2b512"];

/** Tests run these in Node for the right answers. */
export const NODE_ANSWERS = [
  '["hex", "base64", "base64url", "latin1", "utf16le", "ascii"].map((name) => Buffer.from("é?>~ü").toString(name))',
  '[["aGk", "base64"], ["_-8", "base64url"], ["611g", "hex"]].map((given) => [...Buffer.from(...given)])',
  "[Buffer.concat([Buffer.alloc(2, 1), Buffer.of(2, 3)]).readUInt32BE(0), Buffer.byteLength('é'), Imported === Buffer]",
  '[JSON.stringify(Buffer.from("a")), Buffer.from("abc").subarray(1).toString(), Buffer.from("abc").toString("utf8", 1, 2)]',
  '[fs.readFileSync("data.bin").toString("hex"), fs.readFileSync("data.bin", "utf8"), fs.readFileSync("data.bin", "base64")]',
  'Buffer.isBuffer(fs.readFileSync("package.json"))',
  `${JSON.stringify(HASHES)}.map((name) => crypto.createHash(name).update("é").update("6869", "hex").digest("base64url"))`,
  'crypto.createHmac("sha256", "key").update(new TextEncoder().encode("a")).digest("hex")',
  'crypto.createHash("sha1").update("a").copy().update("b").digest().readUInt8(0)',
  'crypto.pbkdf2Sync("a", "b", 2, 8, "sha1").toString("hex")',
  '[crypto.timingSafeEqual(Buffer.from("a"), Buffer.from("b")), crypto.hash("md5", "a")]',
  'Buffer.from(await globalThis.crypto.subtle.digest("SHA-256", Buffer.from("a"))).toString("hex")',
  '(await crypto.subtle.digest("SHA-1", new Uint8Array(1))) instanceof ArrayBuffer',
  "[os.platform(), os.arch(), os.type(), os.EOL, os.homedir(), os.hostname(), os.cpus().length, process.platform]",
  'util.inspect({ a: [1, { b: new Map([["c", new Set([1n])]]) }], d: Buffer.from("a"), e: "it\'s" }, { depth: 4 })',
  'util.format("%s is %d %j", "a", 1.5, { b: 1 }, [2])',
  "[util.isDeepStrictEqual({ a: [1] }, { a: [1] }), util.isDeepStrictEqual(new Set([1]), new Set(['1']))]",
  "[await util.promisify((n, done) => done(null, n + 1))(1), await util.promisify(setTimeout)(1) ?? 0, util.types.isDate(1)]",
  "[() => assert(0), () => assert.equal(1, '1'), () => strict.equal(1, '1'), () => assert.deepEqual([1], [2])].map(thrown)",
  '{ ...querystring.parse("?a=1&b=x+y&b=%zz%20&c") }',
  'querystring.stringify({ a: [1, "é b"], none: [], c: null, d: true })',
  "((decoder) => [decoder.write(Buffer.of(0xc3)), decoder.write(Buffer.of(0xa9))])(new StringDecoder('utf8'))",
  'await ((bus) => (process.nextTick(() => bus.emit("x", 1)), once(bus, "x")))(new (class extends EventEmitter {})())',
  "await Readable.from([1, 2]).map((n) => n * 2).toArray()",
  `await pipeline(Readable.from(["a"]), new Transform({ transform: (chunk, _, done) => done(null, chunk + "!") }),
    async (chunks) => { for await (const chunk of chunks) return String(chunk); })`,
  "((bytes) => ((structuredClone({ bytes }).bytes[0] = 9), bytes[0]))(new Uint8Array(1))",
  "((copy) => [copy.m instanceof Map, copy.e instanceof RangeError, copy.constructor === Object])(structuredClone({ m: new Map(), e: new RangeError() }))",
  "[thrown(() => structuredClone(() => {})), Object.keys(structuredClone(new (class { a = 1; })()))]",
  '[...new Headers([["B", "1"], ["a", "2"], ["b", "3"]])]',
  '[await new Blob(["é", new Uint8Array([97])]).text(), new Blob(["é"]).size, await Response.json({ a: 1 }).json()]',
  '((target, seen) => (target.addEventListener("x", ({ detail }) => seen.push(detail)), target.dispatchEvent(new CustomEvent("x", { detail: 1 })), seen))(new EventTarget(), [])',
  '(await new Blob(["a"]).stream().pipeThrough(new TextDecoderStream()).getReader().read()).value',
  '[new TextEncoder().encode("a") instanceof Uint8Array, new URL("a:b") instanceof URL, typeof location]',
];

/** As Bun 1.5.0 gives them. `marked.json` starts with a byte order mark. */
export const BUN_ANSWERS = {
  "Object.groupBy([1, 2, 3], (n) => n % 2)": { "0": [2], "1": [1, 3] },
  "[...Map.groupBy([1, 2, 3], (n) => n > 1)]": [
    [false, [1]],
    [true, [2, 3]],
  ],
  '[[...new Set("ab").union(new Set("bc"))], [...new Set("ab").difference(new Set("bc"))], new Set("a").isSubsetOf(new Set("ab"))]':
    [["a", "b", "c"], ["a"], true],
  "new Map([[1, 2], [3, 4]]).values().filter((n) => n > 2).map(String).toArray()": ["4"],
  "[Iterator.from([1, 2]).take(1).toArray(), await Array.fromAsync([Promise.resolve(1)]), await Promise.try(() => 2)]":
    [[1], [1], 2],
  '[Object.keys(Promise.withResolvers()).sort(), RegExp.escape("a.b"), Uint8Array.fromHex("6869").toBase64(), new Map().getOrInsert(1, 2)]':
    [["promise", "reject", "resolve"], "\\x61\\.b", "aGk=", 2],
  'new Bun.CryptoHasher("md5").update("a").digest("hex")': "0cc175b9c0f1b6a831c399e269772661",
  'new Bun.CryptoHasher("sha1", "key").update("a").digest("base64")': "DbIfBQUvMj5xTvm/H3sAD/6X6KA=",
  '((hasher) => (hasher.update("a").digest(), hasher.update("b").digest("hex")))(new Bun.CryptoHasher("md5"))':
    "92eb5ffee6ae2fec3ad71c777531578f",
  'Bun.CryptoHasher.hash("sha1", "a", "hex")': "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8",
  'Bun.SHA512_256.hash("a", "base64")': "RV5RiCS8BgH5+4WP9cN9QX1nwvjg3yur5ICIWK6oMPg=",
  'new Bun.MD5().update("a").digest().length': 16,
  '[...(await Bun.file("data.bin").bytes())]': [0, 255, 226, 130, 65],
  '(await Bun.file("data.bin").arrayBuffer()).byteLength': 5,
  '[Bun.file("data.bin").size, Bun.file("absent").size, await Bun.file(".").exists()]': [5, 0, false],
  '[await Bun.file("marked.json").text(), await Bun.file("marked.json").json()]': ["[1]", [1]],
};
