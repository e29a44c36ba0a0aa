import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { afterAll, expect, test } from "vitest";
import { findProject } from "../server/project/find.ts";
import { startWorker } from "../server/project/start-worker.ts";
import { recordedKitchen } from "./support/kitchen.ts";
import { copyProject, expectedOf } from "./support/projects.ts";

function opened(folder) {
  const worker = startWorker(findProject(folder, {}));
  afterAll(() => worker.stop());
  return { folder, queries: worker.queries };
}

const projects = {
  demo: opened(copyProject("release-desk")),
  edges: opened(copyProject("edge-cases")),
  styles: opened(copyProject("styles")),
  moving: opened(copyProject("moving-sources")),
  kitchen: opened(recordedKitchen()),
};

test.each([
  ["moved", "demo", "launch", 0, "RESEARCH_DONE:"],
  ["updated", "demo", "launch", 2, "CHECK_PASSED:"],
  ["blocked", "demo", "revision-limit", 7, "REVISE:"],
  ["ignored", "demo", "early-sign-off", 1, "SIGN_OFF:"],
  ["late", "demo", "late-signals", 9, "released:"],
  ["invalid", "demo", "malformed-revise", 5, 'eventReceived("REVISE"'],
  ["unread", "edges", "payload-shapes", 5, "events:"],
  ["unread", "edges", "signals", 1, "correlationId: ctx.input.room"],
  ["moved", "kitchen", "lunch", 1, "COOK:"],
  ["updated", "kitchen", "lunch", 2, 'id: "bell"'],
])("a row that is %s, in %s's %s, leads to its source line", async (fate, project, run, seq, text) => {
  const { folder, queries } = projects[project];
  const [{ location, ...verdict }] = (await queries.moment({ run, seq, opened: {} })).explanation.verdicts;
  const line = readFileSync(join(folder, location.file), "utf8").split("\n")[location.line - 1];
  expect([verdict.fate, line]).toEqual([fate, expect.stringContaining(text)]);
});

test.each([
  ["styles", "styles"],
  ["moving-sources", "moving"],
])("in %s, a row is said to change the fields of context that it changed under Smithers", async (name, project) => {
  for (const [run, { machines }] of Object.entries(expectedOf(name))) {
    for (const [machine, states] of Object.entries(machines)) {
      for (const [index, { seq, context, value }] of states.slice(1).entries()) {
        const before = states[index].context ?? {};
        const fields = Object.keys({ ...before, ...context });
        const changed = fields.filter((field) => !isDeepStrictEqual(before[field], context[field]));
        const { explanation } = await projects[project].queries.moment({ run, machine, seq, opened: {} });
        const said = new Set(explanation.changes.map(({ keys }) => keys[0]));
        expect(said, `${run} ${machine} ${seq}`).toEqual(new Set(changed));
        const hadEffect = changed.length > 0 || !isDeepStrictEqual(states[index].value, value);
        if (hadEffect) expect(["moved", "updated"], `${run} ${machine} ${seq}`).toContain(explanation.fate);
      }
    }
  }
});

test("a row that gives a machine another input is said to have it folded again", async () => {
  const at = (seq) => projects.styles.queries.moment({ run: "fleet", machine: "host-ash", seq, opened: {} });
  const verdicts = [{ headline: "Folded again" }, { fate: "unread" }];
  expect((await at(0)).explanation).toMatchObject({ fate: "updated", verdicts });
  expect((await at(1)).explanation).toMatchObject({ fate: "moved", verdicts: [{ headline: "Moved" }] });
});
