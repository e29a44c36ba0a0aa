import ELK from "elkjs/lib/elk.bundled.js";
import { expect, test } from "vitest";
import { createMachine } from "xstate";
import { parentToOwnChild, threeLevels } from "../../../../e2e/machines/shapes.ts";
import { chartOf } from "../../../../shared/machine/chart-of.ts";
import { layOut } from "./lay-out.ts";

const elk = new ELK();
const draw = (machine, options = {}) =>
  layOut({
    chart: chartOf(machine),
    collapsed: new Set(),
    findings: [],
    showsActions: true,
    pane: { width: 860, height: 480 },
    measure: (text) => text.length * 7,
    engine: (graph) => elk.layout(graph),
    ...options,
  });

const chain = (length) =>
  createMachine({
    id: "chain",
    initial: "s0",
    states: Object.fromEntries(Array.from({ length }, (_, i) => [`s${i}`, { on: { NEXT: `s${(i + 1) % length}` } }])),
  });

test.each([
  [1200, 400],
  [400, 1200],
  [700, 700],
])("a long chain takes the shape of a %i by %i pane", async (width, height) => {
  const layout = await draw(chain(60), { pane: { width, height } });
  const distortion = layout.width / layout.height / (width / height);
  expect(distortion).toBeGreaterThan(0.5);
  expect(distortion).toBeLessThan(2);
});

test("an engine that throws gives a plain layout with every state and arrow", async () => {
  const layout = await draw(chain(12), { engine: () => Promise.reject(new Error("no")) });
  expect(layout).toMatchObject({ plain: true, figures: { size: 13 }, arrows: { length: 12 } });
});

test("a collapsed state lists its own arrows inwards, and stands in for the states that it hides", async () => {
  const { figures, arrows } = await draw(parentToOwnChild, { collapsed: new Set(["parentToOwnChild.outer"]) });
  const labels = (pills) => pills.map(({ transitions }) => transitions[0].label).sort();
  const outer = figures.get("parentToOwnChild.outer");
  expect(outer.hidden).toBe(3);
  expect(labels(outer.face.listed)).toEqual(["RESTART", "TICK"]);
  expect(labels(arrows.map(({ pill }) => pill))).toEqual(["BACK", "CANCEL", "LEAVE"]);
});

test("arrows from inside a collapsed state to the same place are one arrow", async () => {
  const machine = createMachine({
    id: "m",
    initial: "work",
    states: { work: { initial: "a", states: { a: { on: { X: "#m.end" } }, b: { on: { Y: "#m.end" } } } }, end: {} },
  });
  const { arrows } = await draw(machine, { collapsed: new Set(["m.work"]) });
  expect(arrows.map(({ pill }) => pill.lines[0].event)).toEqual(["X +1"]);
});

test("descriptions are written out only where the chart stays large", async () => {
  const machine = createMachine({ id: "m", initial: "a", states: { a: { description: "Waits for a person." } } });
  const notesIn = async (pane) =>
    (await draw(machine, { pane })).figures.get("m.a").face.notes.flatMap(({ lines }) => lines);
  expect(await notesIn({ width: 860, height: 480 })).toEqual(["Waits for a person."]);
  expect(await notesIn({ width: 120, height: 80 })).toEqual([]);
});

test("a root that targets itself and a child is drawn", async () => {
  const machine = createMachine({ id: "m", initial: "a", on: { GO: { target: ["#m", ".a"] } }, states: { a: {} } });
  expect((await draw(machine)).arrows[0].lines).toHaveLength(2);
});

test("a machine with no states is one box", async () => {
  expect((await draw(createMachine({ id: "m" }))).figures.size).toBe(1);
});

test("initial states come first in every container", async () => {
  const { figures } = await draw(threeLevels);
  for (const { state, children } of figures.values()) {
    const first = figures.get(state.initial[0]);
    for (const other of children.filter((child) => child !== first)) {
      const { x, y, width, height } = first.box;
      expect(other.box.x >= x + width || other.box.y >= y + height, other.state.id).toBe(true);
    }
  }
});
