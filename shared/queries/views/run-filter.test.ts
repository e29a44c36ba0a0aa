import { expect, test } from "vitest";
import { passesFilter } from "./run-filter.ts";

const run = { id: "launch", label: null, workflow: "release.tsx", status: "waiting-event", origin: "run" };
const summary = { machines: [{ names: ["preparing", "notes.inReview", "on hold"] }], attention: null };

test.for([
  ["state:review", true],
  ["state:notes.inReview workflow:release", true],
  ['state:"on hold"', true],
  ["state:launch", false],
  ["state:review status:failed", false],
])("the filter %s gives %s", ([filter, passes]) => {
  expect(passesFilter(run, summary, filter)).toBe(passes);
});
