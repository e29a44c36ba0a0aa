import { afterEach, expect, test, vi } from "vitest";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

test("progress is shown once it is due, also where a query has stopped the worker's clock", async () => {
  const realClock = vi.spyOn(Date, "now").mockReturnValue(1000);
  const { ProgressLine } = await import("./progress-line.ts");
  const shown = [];
  const line = new ProgressLine((text) => shown.push(text));
  line.start();
  vi.stubGlobal("Date", { now: () => 0 });
  line.tell("too soon");
  realClock.mockReturnValue(2000);
  line.tell("due");
  line.end();
  expect(shown).toEqual(["due", ""]);
});
