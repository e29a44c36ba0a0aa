import { expect, test } from "vitest";
import { fitted } from "./viewport.ts";

const withName = (width) => ({ width: 500, height: 600, figures: new Map([["root", { face: { width } }]]) });

test("a fitted chart starts under the toolbar only where its name would reach that", () => {
  const pane = { width: 590, height: 600 };
  expect(fitted(withName(400), pane).y).toBeGreaterThanOrEqual(33);
  expect(fitted(withName(80), pane).y).toBeLessThan(20);
});
