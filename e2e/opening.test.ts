import { beforeAll, describe, expect, test } from "vitest";
import { assign, createActor, createMachine } from "xstate";
import { recordActor } from "../server/library/record-actor.ts";
import { openStore } from "../server/library/store.ts";
import { scratchProject, writeFiles } from "./support/projects.ts";
import { projectOf } from "./support/signalled-project.ts";
import { withQueries } from "./support/with-queries.ts";

const IMPORTS = 'import { assign, createMachine, setup } from "xstate"; import { useMemo, useState } from "react";';
const STATES = 'states: { a: { on: { GO: "b" } }, b: { on: { GO: "a" } } }';
const machine = (more = "") => `createMachine({ id: "m", initial: "a", ${STATES}, ${more} })`;

const outline = ({ chart }) => chart.transitions.map(({ source, label, targets }) => `${source} ${label} ${targets}`);
const WHOLE = ["m.a GO m.b", "m.b GO m.a"];

/** Each file with the unknowns that its machine uses. All have the same chart. */
const WHOLE_CHARTS = {
  "factory.ts": [["n"], `export const make = (n: number, unused) => ${machine("context: { ms: n * 1000 }")};`],
  "hook.ts": [
    ["open"],
    `export function useIt() {
      const [open] = useState(false);
      const base = setup({ guards: { isOpen: () => open } });
      return useMemo(() => base.${machine()}, []);
    }`,
  ],
  "class.ts": [["this"], `export class It { #n = 1; flow = ${machine("context: { n: this.#n }")}; }`],
  "steps.ts": [
    [],
    `export async function make(db) {
      await db.connect();
      const states = {};
      for (const [from, to] of ["ab", "ba"]) states[from] = { on: { GO: to } };
      return createMachine({ id: "m", initial: "a", states });
    }`,
  ],
  "It.vue": [
    ["props"],
    `<script setup lang="ts" generic="T extends Array<string>">${IMPORTS}
      const props = defineProps<{ n: T }>();
      const shown = ref(document.title);
      const m = ${machine("context: { n: props.n }")};
    </script><template><p /></template>`,
  ],
  "It.svelte": [
    ["n"],
    `<!--\n<script>broken(</script> -->\n<script>${IMPORTS}
      export let n = 1;
      $: twice = n * $factor;
      const m = ${machine("context: { n }")};
    </script><p>{twice}</p>`,
  ],
};

const OTHERS = {
  "partial.ts": `export function make({ start, next, more, ms, check, retries }) {
    const on = { GO: { guard: check, target: "b" }, SKIP: next, END: retries ? "a" : "b" };
    return createMachine({ id: "m", initial: start, states: { a: { on }, b: { after: { [ms]: "a" } }, c: {}, ...more } });
  }`,
  "called.ts": `const make = (id) => createMachine({ id, initial: "a", ${STATES} }); export const one = make("m");`,
  "mistake.ts": `export const make = (n) => createMachine({ context: { n }, initial: "a", states: {\na: {} } });`,
  "wrapper.ts": "export const make = (config) => createMachine(config);",
  "Typo.vue": `<template>\n</template>\n<script>${IMPORTS}\ncreateMachine({ initial: "a", states: {\na: { on: { GO: "z" } } } })</script>`,
};

describe("a machine that the import doesn't build", () => {
  const reports = {};
  beforeAll(async () => {
    const sources = [
      ...Object.entries(WHOLE_CHARTS).map(([name, [, code]]) => [name, code]),
      ...Object.entries(OTHERS),
    ];
    const files = sources.map(([name, code]) => [name, name.endsWith(".ts") ? IMPORTS + code : code]);
    await withQueries(scratchProject(Object.fromEntries(files)), async (queries) => {
      for (const [file] of files) reports[file] = await queries.file({ file, runs: [] }).catch((error) => error);
    });
  }, 120_000);

  test.each(Object.keys(WHOLE_CHARTS))("is drawn whole from %s", (file) => {
    expect(reports[file].message).toBeUndefined();
    expect(reports[file].machines.map(outline)).toEqual([WHOLE]);
    expect(reports[file].machines[0].making).toMatchObject({ unknowns: WHOLE_CHARTS[file][0], isPartial: false });
  });

  test("is drawn without what depends on its arguments, says so, and gets no warning for the gaps", () => {
    const [report] = reports["partial.ts"].machines;
    expect(outline(report)).toEqual(["m.a GO m.b", "m.b after ‹ms› m.a"]);
    expect(report.chart.transitions[0].guard.label).toBe("‹check›");
    expect(report.making).toMatchObject({ maker: "make", isPartial: true });
    expect(report.making.leftOut).toEqual(["some transitions of a", "where the machine starts (a stands in)"]);
    expect(report.findings).toEqual([]);
  });

  test("is not listed again where the import calls its factory", () => {
    expect(reports["called.ts"].machines).toMatchObject([{ id: "m", making: null }]);
  });

  test("has its mistakes on their lines", () => {
    expect(reports["mistake.ts"].machines[0].findings).toMatchObject([{ code: "STATE_DEAD_END", line: 2 }]);
    expect(reports["Typo.vue"].message).toMatch(/^Typo\.vue:5: .*'z' does not exist/);
  });

  test("says why, where nothing of it can be drawn", () => {
    expect(reports["wrapper.ts"].message).toContain("all of its chart depends on config");
  });
});

test("a state that rests on the browser or on an argument is uncertain, and no other", async () => {
  const reads = ["window.innerWidth", "document.title", 'localStorage.getItem("k")', "navigator.language"];
  const guarded = (test) => `${IMPORTS} const OK = ${test};
    export default createMachine({ id: "m", initial: "a", states: { a: { on: { GO: { guard: () => OK, target: "b" } } }, b: {} } });`;
  const folder = projectOf({
    ...Object.fromEntries(reads.map((read, index) => [`read${index}.ts`, guarded(`${read} === "x"`)])),
    "apart.ts": `${guarded("true")} window.addEventListener("load", () => {}); export const parts = { document };`,
    "own.ts": guarded('[["x"]].some(([document]) => document === "x")'),
    "package.ts": `import { inNode } from "probe"; ${guarded('inNode && typeof window === "undefined"')} window.focus();`,
    "workflow.tsx": `import { createSmithers } from "smithers-orchestrator"; window.focus();
      export default createSmithers({}).smithers(() => null);`,
    "node_modules/probe/package.json": '{ "main": "index.js" }',
    "node_modules/probe/index.js": 'export const inNode = typeof window === "undefined";',
  });
  const store = openStore(`${folder}/.foldback/foldback.db`);
  store.createRun({ id: "made", workflow: "made.ts", machine: "m" }).signal("GO");
  store.close();
  writeFiles(folder, {
    "made.ts": `${IMPORTS} export const make = (n) => ${machine("on: { STOP: { guard: () => n, target: '.a' } }")};`,
  });
  await withQueries(folder, async (queries) => {
    const stateOf = async (run) => (await queries.state({ run })).json.machines.m;
    for (const [index, read] of reads.entries()) {
      expect(String((await stateOf(`read${index}`)).uncertain)).toContain(read.split("(")[0]);
    }
    expect(String((await stateOf("made")).uncertain)).toContain("depend on n,");
    await expect(queries.file({ file: "workflow.tsx", runs: [] })).rejects.toThrow("window is not defined");
    for (const run of ["apart", "own", "package"]) {
      const { value, uncertain } = await stateOf(run);
      expect([run, value, uncertain]).toEqual([run, "b", undefined]);
    }
  });
}, 120_000);

test("a recording is replayed with a factory's machine, and its arguments never make it differ", async () => {
  const counter = (step) =>
    createMachine({
      id: "m",
      context: { n: 0 },
      on: { GO: { actions: assign({ n: ({ context }) => context.n + step }) } },
    });
  const today = (parameter, step) => `${IMPORTS} export const make = (${parameter}) =>
    createMachine({ id: "m", context: { n: 0 }, on: { GO: { actions: assign({ n: ({ context }) => context.n + ${step} }) } } });`;
  const files = {
    "same.ts": today("", 2),
    "edited.ts": today("", 3),
    "given.ts": today("big", "(big ? 9 : 2)"),
    "page.ts": today("", "window.step"),
    "built.ts": `${today("", "window.step")} make();`,
  };
  const folder = scratchProject(files);
  const store = openStore(`${folder}/.foldback/foldback.db`);
  for (const workflow of Object.keys(files)) {
    const actor = createActor(counter(2), { inspect: recordActor(store.createRun({ id: workflow, workflow })) });
    actor.start().send({ type: "GO" });
    actor.stop();
  }
  store.close();
  await withQueries(folder, async (queries) => {
    const check = (run) => queries.checkRun({ run });
    expect(await check("same.ts")).toMatchObject({ verdict: "matches", message: expect.stringContaining("1 of 1") });
    expect(await check("edited.ts")).toMatchObject({ verdict: "differs" });
    for (const run of ["given.ts", "page.ts", "built.ts"]) {
      expect(await check(run)).toMatchObject({ verdict: "matches", message: expect.stringContaining("0 of 1") });
    }
  });
}, 120_000);
