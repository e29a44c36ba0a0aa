// Seeded workflows whose schemas, inputs and results hold what Smithers' backends treat differently.
import { randomOf } from "../../e2e/support/random-machine.ts";

const TEXTS = ["plain", "", "12", "true", "null", '{"a":1}', '"quoted"', '"12"', "Zoë 🌊"];
const OBJECTS = [{}, { k: 1 }, { snake_key: [true, null], camelKey: "x" }, { payload: { k: 2 } }];

const TYPES = {
  text: { zod: "z.string()", values: TEXTS },
  choice: { zod: 'z.enum(["low", "7"])', values: ["low", "7"] },
  count: { zod: "z.number().int()", values: [0, -3, 2 ** 53 - 1] },
  ratio: { zod: "z.number()", values: [0, 0.1 + 0.2, 1.5e-7] },
  flag: { zod: "z.boolean()", values: [true, false] },
  yes: { zod: "z.literal(true)", values: [true] },
  list: { zod: "z.array(z.any())", values: [[], ["a", 1, { b: false }]] },
  object: { zod: "z.record(z.string(), z.any())", values: OBJECTS },
  anything: { zod: "z.any()", values: [...TEXTS, ...OBJECTS, 4, true, false] },
};

const NAMES = ["ok", "note", "exitCode", "user_id", "dry_run", "httpURL", "line_2", "payload"];

const AUTHS = [
  undefined,
  { triggeredBy: "cron", scopes: ["run:write"], role: "admin", createdAt: "2026-01-01T00:00:00Z", tokenId: "t-1" },
  { role: "viewer" },
];

function zodOf(fields) {
  const entries = fields.map(({ name, type, modifier }) => `${name}: ${TYPES[type].zod}${modifier}`);
  return `z.object({ ${entries.join(", ")} })`;
}

/** The machine keeps all that it is handed. The first task is unmounted once it has its row, so no resume reaches it. */
function sourceOf({ name, inputFields, resultFields, results }) {
  return `/** @jsxImportSource smithers-orchestrator */
import { approvalDecisionSchema, openSmithersBackend, WaitForEvent } from "smithers-orchestrator";
import { taskOutput, useSmithersMachine } from "smithers-orchestrator/xstate";
import { assign, createMachine } from "xstate";
import { z } from "zod";

const { Workflow, Task, Approval, Sequence, smithers, outputs } = await openSmithersBackend({
  ${inputFields ? `input: ${zodOf(inputFields)},` : ""}
  taskResult: ${zodOf(resultFields)},
  gate: approvalDecisionSchema,
  answer: z.object({ sure: z.boolean() }),
});
const results = ${JSON.stringify(results)};

const keeper = createMachine({
  context: ({ input }) => ({ ...input, rows: {} }),
  on: { ROW: { actions: assign({ rows: ({ context, event }) => ({ ...context.rows, [event.nodeId]: event.row }) }) } },
});
const events = ["taskResult", "gate", "answer"].map((table) =>
  taskOutput(table, {}, (row, { nodeId }) => ({ type: "ROW", nodeId, row })),
);

function Body({ ctx }) {
  const input = { input: ctx.input, auth: ctx.auth, worktree: ctx.resolveWorktreePath(" ../trees/a ") };
  const { context } = useSmithersMachine(keeper, { id: "keeper", input, events });
  globalThis.noteRender?.(ctx.runId, context);
  return (
    <Sequence>
      {!("first" in context.rows) && <Task id="first" output={outputs.taskResult}>{results[0]}</Task>}
      <Task id="second" output={outputs.taskResult}>{results[1]}</Task>
      <Approval id="gate" output={outputs.gate} request={{ title: "Go on?" }} />
      <WaitForEvent id="answer" event="answer" output={outputs.answer} />
      <Task id="third" output={outputs.taskResult}>{results[2]}</Task>
      <WaitForEvent id="end" event="end" output={outputs.answer} />
    </Sequence>
  );
}

export default smithers((ctx) => <Workflow name="${name}"><Body ctx={ctx} /></Workflow>);
`;
}

/** Workflows that share their tables. A name has one type in all of them, since it is one column. */
export function randomWorkflows(seed, count) {
  const { chance, int, pick } = randomOf(seed);
  const types = Object.fromEntries(NAMES.map((name) => [name, pick(Object.keys(TYPES))]));
  // A workflow without an input schema keeps its input in this column, as JSON text.
  types.payload = pick(["anything", "object", "text"]);
  const canBeLone = types.payload !== "text";

  function randomFields() {
    if (canBeLone && chance(0.2)) return [{ name: "payload", type: types.payload, modifier: "" }];
    const names = new Set([pick(NAMES.slice(0, -1)), ...NAMES.filter(() => chance(0.4))]);
    return [...names].map((name) => {
      const fallback = `.default(${JSON.stringify(TYPES[types[name]].values[0])})`;
      return { name, type: types[name], modifier: pick(["", "", ".optional()", ".nullish()", fallback]) };
    });
  }

  function randomValues(fields) {
    const given = fields.filter(({ modifier }) => modifier === "" || chance(0.5));
    return Object.fromEntries(given.map(({ name, type }) => [name, pick(TYPES[type].values)]));
  }

  function randomOverride(fields) {
    if (!fields) return pick([undefined, { k: 5 }, { added: [1] }, { payload: { k: 6 } }]);
    const { name, type } = pick(fields);
    if (type === "count" && chance(0.5)) return { [name]: "41" };
    return chance(0.8) ? { [name]: pick(TYPES[type].values) } : undefined;
  }

  // On Postgres, a workflow without an input schema fails where the table was made without its column.
  let canDoWithoutSchema = true;
  return Array.from({ length: count }, (_, index) => {
    const name = `flow-${index}`;
    const inputFields = canDoWithoutSchema && chance(0.35) ? undefined : randomFields();
    const usesPayload = inputFields?.some((field) => field.name === "payload") ?? true;
    if (index === 0) canDoWithoutSchema = usesPayload;
    const resultFields = randomFields();
    const results = [0, 1, 2].map(() => randomValues(resultFields));
    return {
      name,
      source: sourceOf({ name, inputFields, resultFields, results }),
      input: inputFields ? randomValues(inputFields) : pick(OBJECTS),
      auth: pick(AUTHS),
      resumes: int(4),
      override: randomOverride(inputFields),
      resultFlags: resultFields.filter(({ type }) => type === "flag" || type === "yes").map((field) => field.name),
    };
  });
}
