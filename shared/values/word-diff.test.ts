import { expect, test } from "vitest";
import { abridged, shownText } from "./abridged-diff.ts";
import { changesOf } from "./changes.ts";
import { wordDiff } from "./word-diff.ts";

const textOf = (pieces, side) =>
  pieces.flatMap((piece) => (piece.side === side || piece.side === "both" ? piece.text : [])).join("");
const changed = (pieces) => pieces.filter(({ side }) => side !== "both").map(({ side, text }) => `${side} ${text}`);

test("whole words change, in any script, and a rewritten phrase is one change", () => {
  expect(changed(wordDiff("We walked home slowly.", "We walks home slowly."))).toEqual(["a walked", "b walks"]);
  expect(changed(wordDiff("один два три", "один дом три"))).toEqual(["a два", "b дом"]);
  expect(changed(wordDiff("Go far away now, dear.", "Go back home now, dear."))).toEqual(["a far away", "b back home"]);
  expect(changed(wordDiff("Paint it red today. A", "Paint it deep blue today. B"))).toEqual([
    "a red",
    "b deep blue",
    "a A",
    "b B",
  ]);
});

test("the pieces give both texts back, break no character, and never look alike", () => {
  const parts = ["a", "ab", " ", "  ", "\n", "\r\n", "\t", "😀", "😁", "🨀", "\u00a0", "\u200b", "\u200d", "é", "."];
  let seed = 7;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const randomText = () => Array.from({ length: random(7) }, () => parts[random(parts.length)]).join("");
  for (let round = 0; round < 3000; round++) {
    const [start, end] = [randomText(), randomText()];
    const [a, b] = [start + randomText() + end, start + randomText() + end];
    const pieces = wordDiff(a, b);
    expect([textOf(pieces, "a"), textOf(pieces, "b")]).toEqual([a, b]);
    expect(pieces.every(({ text }) => text.isWellFormed())).toBe(true);
    const shown = pieces.map((piece) => ({ ...piece, text: shownText(piece) }));
    expect(textOf(shown, "a") === textOf(shown, "b")).toBe(a === b);
  }
});

test.each([80, 80_000, 5_000_000])("a change after %i characters is shown, and little else", (length) => {
  const start = "word ".repeat(length / 5);
  const [change] = changesOf({ text: `${start}red ${start}` }, { text: `${start}blue ${start}` });
  expect(changed(change.words.pieces)).toEqual(["a red", "b blue"]);
  expect([change.a, change.b]).toEqual([expect.stringContaining("red"), expect.stringContaining("blue")]);
  expect(JSON.stringify(change).length).toBeLessThan(800);
});

test("changes far apart are both found", () => {
  const middle = "word ".repeat(16_000);
  expect(changed(wordDiff(`red ${middle}up`, `blue ${middle}down`))).toEqual(["a red", "b blue", "a up", "b down"]);
});

test("texts with too many changes are given whole, from their first difference", () => {
  const words = (letter) => `Intro ${Array.from({ length: 50_000 }, (_, index) => letter + index).join(" ")}`;
  const pieces = abridged(wordDiff(words("a"), words("b")), { context: 10, change: 20, total: 100 });
  expect(pieces.map(({ side, text }) => side + text.slice(0, 6))).toEqual([
    "bothIntro ",
    ...["aa0 a1 ", "a", "aa49999"],
    ...["bb0 b1 ", "b", "bb49999"],
  ]);
});

test("a change of nothing but space can be seen", () => {
  const shown = (a, b) => wordDiff(a, b).map(shownText).join("|");
  expect([shown("end", "end "), shown("a\nb", "a\r\nb"), shown("a", "a\n")]).toEqual(["end|␣", "a|␍|\nb", "a|↵\n"]);
});

test("a sentence that stays between two rewritten ones is not marked, and a chance word is no anchor", () => {
  const a =
    "Tides follow the moon around our planet daily. Keep this line. Sailors once carried printed tables aboard.";
  const b = "Gravity drags the oceans into two wide bulges! Keep this line. Phones now predict every harbour's height.";
  expect(changed(wordDiff(a, b))).toEqual([
    "a Tides follow the moon around our planet daily.",
    "b Gravity drags the oceans into two wide bulges!",
    "a Sailors once carried printed tables aboard",
    "b Phones now predict every harbour's height",
  ]);
});
