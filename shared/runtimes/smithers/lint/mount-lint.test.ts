import { expect, test } from "vitest";
import { derivedId, longCycle } from "../../../../e2e/machines/lint-cases.ts";
import { chartOf } from "../../../machine/chart-of.ts";
import { lintMount } from "./mount-lint.ts";

const none = { sources: [], tables: ["draft"], tasks: [], opaque: false, visits: [] };
const found = (facts, machine = derivedId) => lintMount("m", chartOf(machine), { ...none, ...facts });
const codes = (facts, machine) => found(facts, machine).map(({ code }) => code);
const visit = (taskId, run, rendered = null) => ({ state: "derivedId.a", taskId, run, seq: 4, rendered });
const task = (id, more) => ({ id, kind: "task", table: "draft", tagged: false, loops: [], ...more });
const source = (more) => ({ kind: "taskOutput", table: "draft", target: "outputs.draft", ...more });

test("an id repeats only within one run", () => {
  expect(codes({ visits: [visit("d", "one"), visit("d", "two"), visit("d", null), visit("d", null)] })).toEqual([]);
  const [finding, ...others] = found({ visits: ["d", "e", "d", "d"].map((id) => visit(id, "one")) });
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ code: "TASK_ID_REPEATS", severity: "warning", refused: false, state: "derivedId.a" });
  expect(finding.message).toContain('at row 4 of run one with the same task id, "d"');
});

test("a constant id that repeats is left to the machine's own lint", () => {
  const again = { ...visit("draft", "one"), state: "longCycle.a" };
  expect(codes({ visits: [again, again] }, longCycle)).toEqual([]);
});

test("a declared id must be among the rendered ones", () => {
  const visits = [visit("d-0", "one", ["d-0", "x"]), visit("d-1", "one", ["d-0", "x"])];
  expect(found({ visits }).map(({ message }) => message)).toEqual([
    'a declares the task id "d-1", but the workflow renders "d-0", "x" there.',
  ]);
  expect(codes({ visits, opaque: true })).toEqual([]);
  expect(codes({ visits: [...visits, visit("d-1", "two", ["d-1@@rows=0"])] })).toEqual([]);
  expect(codes({ visits: [visit("d", "one", []), visit("e", "one", null)] })).toEqual([]);
});

test("a source must name a table", () => {
  const sources = [source({ kind: "eventReceived", table: null }), source({ table: null, target: '"drfat"' })];
  expect(found({ sources })).toMatchObject([
    { code: "SOURCE_TABLE_UNKNOWN", state: "derivedId", place: ["events", 1], instead: "one of outputs.draft." },
  ]);
});

test("timedOut needs the waits that it selects to be tagged", () => {
  const tasks = [task("plain", { kind: "wait" }), task("tagged", { kind: "wait", tagged: true }), task("work")];
  expect(codes({ tasks, sources: [source({ kind: "timedOut" })] })).toEqual(["WAIT_NOT_TAGGED"]);
  expect(codes({ tasks, sources: [source({ kind: "timedOut", nodeId: "tagged" }), source()] })).toEqual([]);
});

// The first five are the sources of the recorded `loops` workflow, where only "ping" gets no row for its scope.
test.each([
  [{ scope: "-eu" }, true],
  [{ scope: "ping" }, false],
  [{ nodeId: "ping", scope: "-us" }, true],
  [{ nodeId: "cell" }, true],
  [{ nodeId: "cell", scope: "@@rows=1" }, true],
  [{ nodeId: "cell", scope: "@@columns=1" }, false],
  [{ nodeId: "pong", scope: "-us" }, false],
  [{ scope: "-r12" }, true],
  [{ scope: "revise" }, false],
])("the filter %j is accepted: %s", (filter, accepted) => {
  const tasks = [task("ping-eu"), task("ping-us"), task("revise-r0"), task("cell", { loops: ["rows", "columns"] })];
  expect(codes({ tasks, sources: [source(filter)] })).toEqual(accepted ? [] : ["SCOPE_NEVER_MATCHES"]);
  expect(codes({ tasks, sources: [source(filter)], opaque: true })).toEqual([]);
});
