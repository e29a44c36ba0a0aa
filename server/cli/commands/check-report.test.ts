import { expect, test } from "vitest";
import { checkResult } from "../../../shared/analysis/check/check-result.ts";
import { sayChecks } from "./check-report.ts";

const refused = { resumable: false, resumeRefusal: "it was edited" };

function said(results) {
  const full = Object.entries(results).map(([run, more]) =>
    checkResult({ run, verdict: "matches", message: "So.", ...more }),
  );
  return sayChecks(full, Object.keys(results));
}

test("what differs comes last, and a note that runs share is said once", () => {
  expect(
    said({ a: refused, b: { verdict: "differs", unseen: ["Only here."], ...refused }, c: { resumable: true } }),
  ).toBe(
    `matches  a  So.
matches  c  So.

For a and b:
  A plain resume would fail: it was edited.

differs  b  So.
            Only here.

2 match, 1 differ, 0 unchecked; 2 unfinished runs would not resume, and 1 would
`,
  );
});

test("the totals say plainly whether a lone run would resume", () => {
  expect(said({ a: refused })).toContain("; 1 unfinished run would not resume\n");
  expect(said({ a: { resumable: true } })).toContain("; 1 unfinished run would resume\n");
});

test("one edit to a prompt is shown once, whatever words are around it", () => {
  const about = (topic) => ({
    promptChanges: [{ task: "write", seq: 0, before: `On ${topic} be brief`, after: `On ${topic} be long` }],
  });
  const text = said({ a: about("owls"), b: about("eels") });
  expect(text).toContain("For a and b:\n  The prompt of write:\n    - On owls be brief\n    + On owls be long\n");
  expect(text).not.toContain("eels");
});
