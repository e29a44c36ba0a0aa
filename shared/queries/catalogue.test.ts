import { expect, test } from "vitest";
import { inProcess, output, signal } from "../../e2e/support/in-process.ts";
import { draft, reviewWorkflow, ship } from "../../e2e/support/review-workflow.ts";
import { storedQueries } from "./export/stored-queries.ts";

const rows = [draft(0, "Hello there"), output("publish_step", "upload"), signal("ping", {}, "kitchen"), ship];
const { queries } = inProcess(reviewWorkflow(), { "run-one": { rows, label: "first" }, "run-two": {} });
const run = "run-one";
const exported = async () =>
  storedQueries(JSON.parse(await queries.report({ run, project: "p", paths: [], keepSecrets: false })));

test.each([
  ["moment", { opened: {} }],
  ["lines", { indexes: [0] }],
  ["search", { filter: { text: "", fates: [], group: null } }],
  ["nextRows", {}],
  ["state", {}],
  ["trace", {}],
  ["why", {}],
])("%s refuses an unknown machine and an unknown run", async (name, input) => {
  await expect(queries[name]({ ...input, run, machine: "reviw" })).rejects.toMatchObject({
    code: "MACHINE_NOT_FOUND",
    message: 'There is no machine "reviw" here. Choose from: review.',
  });
  await expect(queries[name]({ ...input, run: "run" })).rejects.toMatchObject({ code: "RUN_NOT_FOUND" });
});

test("an export refuses an unknown machine too", async () => {
  const asked = (await exported()).moment({ run, machine: "reviw", opened: {} });
  await expect(asked).rejects.toMatchObject({ code: "MACHINE_NOT_FOUND" });
});

test("an input of the wrong shape is refused, by its field", async () => {
  await expect(queries.state({ run, seq: "3" })).rejects.toThrow(
    'The seq of the query "state" is not valid: it must be of type number.',
  );
});

test("a run is found by its id, its label or the start of only one id", async () => {
  const found = async (name) => (await queries.findRun({ name })).run.id;
  expect([await found("run-two"), await found("first"), await found("run-t")]).toEqual([
    "run-two",
    "run-one",
    "run-two",
  ]);
  await expect(found("run-")).rejects.toMatchObject({ code: "RUN_AMBIGUOUS" });
  await expect(found("frist")).rejects.toMatchObject({ code: "RUN_NOT_FOUND" });
});

test.each([
  [{ text: "publish_step" }, [1]],
  [{ text: "KITCHEN" }, [2]],
  [{ text: "hello" }, [0]],
  [{ text: "drafted" }, [0]],
  [{ text: '":"' }, []],
  [{ fates: ["moved"] }, [0, 3]],
  [{ group: "signal ship" }, [3]],
])("searching for %j finds the same rows in a run and in its export", async (wanted, indexes) => {
  const input = { run, filter: { text: "", fates: [], group: null, ...wanted } };
  expect([...(await queries.search(input))]).toEqual(indexes);
  expect([...(await (await exported()).search(input))]).toEqual(indexes);
});
