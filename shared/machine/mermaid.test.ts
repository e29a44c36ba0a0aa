import { expect, test } from "vitest";
import { createMachine } from "xstate";
import { chartOf } from "./chart-of.ts";
import { toMermaid } from "./mermaid.ts";

test("draws nesting, regions, history, branches and targetless handlers", () => {
  const machine = createMachine({
    id: "m",
    initial: "both",
    on: { TICK: { actions: "count" } },
    states: {
      both: {
        type: "parallel",
        states: { left: { initial: "a", states: { a: {}, last: { history: "deep", target: "a" } } }, right: {} },
        on: { GO_ON: [{ guard: "ok", target: "end" }, { target: [".left.last", ".right"] }] },
      },
      end: { type: "final" },
    },
  });
  expect(toMermaid(chartOf(machine))).toBe(`stateDiagram-v2
  state "m" as s0 {
    state "both" as s1 {
      state "left" as s2 {
        state "a" as s3
        [*] --> s3
        state "last #40;H#42;#41;" as s4
      }
      --
      state "right" as s5
    }
    [*] --> s1
    state "end" as s6
    s6 --> [*]
  }
  s4 --> s3
  s1 --> s6 : 1#46; GO_ON #91;ok#93;
  s1 --> s4 : 2#46; GO_ON
  s1 --> s5 : 2#46; GO_ON
  note right of s0 : TICK / count
`);
});

test.each([
  '<img src=x onerror="go()">',
  "a --> b: c; %% {}",
  "**b** _i_ `c` $$x$$",
  "#35; &amp;",
  "direction LR",
  "承認 🎉",
])("%s stays text", (name) => {
  const machine = createMachine({ initial: name, states: { [name]: { id: "x", on: { [`${name}\nend`]: "#x" } } } });
  const diagram = toMermaid(chartOf(machine));
  const written = [diagram.match(/state "(.*)" as s1\n/)[1], diagram.match(/s1 --> s1 : (.*)\n/)[1]];
  const decoded = written.map((text) => text.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code)));
  expect(decoded).toEqual([name, `${name} end`]);
  for (const text of written) expect(text.replace(/#\d+;/g, "")).not.toMatch(/[<>"`*_$&#;:%{}-]|direction /);
});
