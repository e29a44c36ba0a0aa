import { expect, test } from "vitest";
import { createMachine } from "xstate";
import { chartOf } from "../../../shared/machine/chart-of.ts";
import { lanesOf } from "./lanes.ts";

test("regions that get no lane are counted", () => {
  const regions = Array.from({ length: 30 }, (_, index) => [`r${index}`, { initial: "on", states: { on: {} } }]);
  const chart = chartOf(createMachine({ id: "m", type: "parallel", states: Object.fromEntries(regions) }));
  const lanes = lanesOf({ id: "m", chart, configurations: [{ active: chart.states.map(({ id }) => id) }] });
  expect(lanes.slice(-2).map(({ name }) => name)).toEqual(["r23", "and 6 more"]);
});
