import { isDeepStrictEqual } from "node:util";
import { describe, expect, test } from "vitest";
import { foldback } from "./support/inspector.ts";
import { copyProject, expectedOf } from "./support/projects.ts";
import { smithersWriter } from "./support/smithers-writer.ts";

function firstSeq(from, a, b, differs) {
  const top = Math.max(...[...a, ...b].map(({ seq }) => seq));
  for (let seq = from; seq <= top; seq++) if (differs(seq)) return seq;
  return null;
}

function stateAt(states, seq) {
  const { value, context } = states.findLast((state) => state.seq <= seq);
  return { value, context };
}

describe.each(["release-desk", "edge-cases"])("each fork of %s against its parent", (name) => {
  const project = copyProject(name);
  const runs = expectedOf(name);
  const forks = Object.values(runs).filter(({ parent }) => parent);

  test.each(forks.map((fork) => [fork.label, fork]))("%s", async (label, b) => {
    const a = runs[b.parent.runId];
    const { json } = await foldback(project, ["diff", b.parent.runId, label, "--json"]);
    const rowAt = ({ rows }, seq) => rows.find((row) => row.seq === seq);
    expect(json.firstDifferentRow).toBe(
      firstSeq(0, a.rows, b.rows, (seq) => !isDeepStrictEqual(rowAt(a, seq), rowAt(b, seq))),
    );
    for (const [id, left] of Object.entries(a.machines)) {
      const right = b.machines[id];
      const { firstDifferentState, context } = json.machines[id];
      expect(firstDifferentState).toBe(
        firstSeq(-1, left, right, (seq) => !isDeepStrictEqual(stateAt(left, seq), stateAt(right, seq))),
      );
      const ends = [left, right].map((states) => states.at(-1).context);
      const keys = Object.keys(ends[0]).filter((key) => !isDeepStrictEqual(ends[0][key], ends[1][key]));
      expect([...new Set(context.map(({ path }) => path.match(/^\w+/)[0]))]).toEqual(keys);
      for (const difference of context) {
        const read = new Function("context", `return context.${difference.path}`);
        expect([difference.a, difference.b]).toEqual(ends.map(read));
      }
    }
  });
});

test("a run is the same as itself, and unrelated runs can be compared", async () => {
  const project = copyProject("release-desk");
  expect((await foldback(project, ["diff", "launch", "launch", "--json"])).json).toMatchObject({
    firstDifferentRow: null,
    machines: { release: { firstDifferentState: null, context: [] } },
  });
  expect((await foldback(project, ["diff", "launch", "translate-stalled", "--json"])).json).toMatchObject({
    firstDifferentRow: 0,
    machines: { release: { firstDifferentState: -1 }, translate: { firstDifferentState: -1 } },
  });
  const { stdout } = await foldback(project, ["diff", "launch", "manager-says-no"]);
  expect(stdout).toMatch(
    /^Same through row 0 \(forked at frame 2\)\. Rows differ from row 1.*A ended in released; B ended in shelved\./,
  );
});

test("two long texts are printed word by word, with their line breaks", async () => {
  const project = copyProject("release-desk");
  const writer = smithersWriter(project);
  for (const [run, colour] of [
    ["one", "red"],
    ["two", "blue"],
  ]) {
    writer.addRun(run, "launch");
    writer.signal(run, 0, "NOTE", { text: `${"All work. ".repeat(8000)}\nSay "yes" to ${colour} now.` });
  }
  const { stdout } = await foldback(project, ["diff", "one", "two"]);
  expect(stdout).toContain('\n  │ Say "yes" to [-red-]{+blue+} now.\n');
  expect(stdout).toMatch(/NOTE text: .*red now.*NOTE text: .*blue now/);
  expect(stdout.length).toBeLessThan(1000);
});
