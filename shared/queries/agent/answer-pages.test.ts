import fc from "fast-check";
import { expect, test } from "vitest";
import { whole } from "../../../e2e/support/cut-answers.ts";
import { AnswerPages } from "./answer-pages.ts";

async function readAll(value) {
  const pages = new AnswerPages();
  let count = 0;
  function page(text) {
    count++;
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(20_000);
    return JSON.parse(text);
  }
  const json = JSON.stringify(value);
  const first = page(pages.first(json));
  expect(JSON.stringify(await whole(first, (cursor) => page(pages.more(cursor)))) === json).toBe(true);
  return { first, count };
}

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const nested = (depth, wrap) => times(depth, () => 0).reduce(wrap, "x".repeat(30_000));

test.each([
  ["a text of 5 MB", { text: "abcde".repeat(1_000_000) }, 260],
  ["a text of wide and escaped characters", { text: '😀é"\u0001漢'.repeat(20_000) }, 30],
  ["20,000 keys", Object.fromEntries(times(20_000, (n) => [`key${n}`, n])), 20],
  ["100,000 items", times(100_000, (n) => ({ n })), 70],
  ["many long texts", times(50, (n) => String(n).repeat(5000)), 60],
  ["a very long key", { a: 1, ["k".repeat(100_000)]: "v".repeat(100_000) }, 15],
  [
    "keys that are long once escaped",
    Object.fromEntries(times(20, (n) => [`${"\u0001".repeat(190)}${n}`, "v".repeat(999)])),
    30,
  ],
  ["deep lists", nested(500, (inner) => [inner]), 40],
  ["deep objects", nested(500, (inner) => ({ inner, after: 1 })), 40],
  [
    "what looks like a mark",
    [{ $cut: { cursor: "a.0", left: 1 } }, { $pairs: [["a", 1]] }, { $text: "a", b: "b".repeat(50_000) }],
    6,
  ],
])("%s comes whole, in few pages of bounded size", async (_, value, mostPages) => {
  expect((await readAll(value)).count).toBeLessThanOrEqual(mostPages);
});

test("any JSON comes whole", async () => {
  const long = fc
    .tuple(fc.string({ unit: "binary", minLength: 1 }), fc.nat(3000))
    .map(([text, count]) => text.repeat(count));
  const key = fc.oneof(fc.string(), fc.constantFrom("$cut", "$text", "$pairs", "__proto__"), long);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(long, fc.integer(), fc.constant(null)),
      fc.array(tie("value"), { maxLength: 6 }),
      fc.dictionary(key, tie("value"), { maxKeys: 6 }),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(value, async (each) => void (await readAll({ each }))),
    { seed: 16, numRuns: 60 },
  );
});

test("a large field leaves room for the small ones after it", async () => {
  const state = { context: times(50_000, (n) => n), status: "active", uncertain: ["It read the clock."] };
  const { first } = await readAll({ machines: { a: state, b: state }, error: { code: "X" } });
  expect(first).toMatchObject({
    machines: { b: { status: "active", uncertain: state.uncertain } },
    error: { code: "X" },
  });
});

test("a cursor of another server is refused", () => {
  const { $cut } = JSON.parse(new AnswerPages().first(JSON.stringify("x".repeat(50_000))));
  const pages = new AnswerPages();
  pages.first(JSON.stringify("y".repeat(50_000)));
  expect(() => pages.more($cut.cursor)).toThrow("No held answer has that cursor");
});
