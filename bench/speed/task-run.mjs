// A run of agents' tasks in a loop, with all that Smithers notes of them: nodes, attempts, events and frames.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { generateProject, workflowOf, writerOf } from "./projects.mjs";
import { rowsOf, timeOf } from "./rows.mjs";

const RUN = "judged";
const JUDGES = ["judge-a", "judge-b", "judge-c", "judge-d"];
const AGENT = { label: "judge", model: "large-model" };

const LOOP = `<Loop id="rounds" until={false} maxIterations={1e6}><Parallel>
    {${JSON.stringify(JUDGES)}.map((id) => <Task key={id} id={id} output={outputs.score} agent={{ id: "judge" }}>Score it.</Task>)}
  </Parallel></Loop><Task id="publish" output={outputs.score} />`;

const element = (tag, props, children = []) => ({ kind: "element", tag: `smithers:${tag}`, props, children });
const judges = JUDGES.map((id) => element("task", { id }));
const TREE = element("workflow", { name: "pipeline" }, [
  element("ralph", { id: "rounds", maxIterations: "1000000" }, [element("parallel", {}, judges)]),
  element("task", { id: "publish" }),
]);

/** Gives a function that adds a row to a table. The rows of one table must all have the same columns. */
function adderOf(db, runId) {
  const inserts = {};
  return (table, cells) => {
    const columns = ["run_id", ...Object.keys(cells)];
    inserts[table] ??= db.prepare(`insert into _smithers_${table} (${columns}) values (${columns.map(() => "?")})`);
    inserts[table].run(runId, ...Object.values(cells));
  };
}

/** Whole snapshots would grow with the square of the run, so each holds only how far its frame saw. */
function addFrame(add, round, horizon) {
  const frame = { frame_no: round + 1, created_at_ms: timeOf(horizon) };
  const isKeyframe = round % 50 === 0;
  add("frames", {
    ...frame,
    encoding: isKeyframe ? "keyframe" : "delta",
    xml_json: JSON.stringify(isKeyframe ? TREE : { version: 1, ops: [] }),
    xml_hash: "",
    mounted_task_ids_json: JSON.stringify([...JUDGES.map((id) => `${id}::${round}`), "publish::0"]),
    task_index_json: JSON.stringify(
      JUDGES.map((nodeId) => ({ nodeId, iteration: round, kind: "agent", agent: AGENT })),
    ),
  });
  add("snapshots", {
    ...frame,
    content_hash: `horizon ${horizon} of round ${round}`,
    outputs_json: JSON.stringify({ __smithersSignalProvenanceHorizon: horizon }),
    nodes_json: "[]",
    ralph_json: JSON.stringify([{ ralphId: "rounds", iteration: round }]),
    input_json: "{}",
  });
}

/** A task whose score is 0 fails once, half way to its row. Gives the attempt that wrote the row. */
function addTask(add, { seq, nodeId, iteration, payload }, startedAt) {
  const task = { node_id: nodeId, iteration };
  const times =
    payload.score === 0 ? [startedAt, (startedAt + timeOf(seq)) / 2, timeOf(seq)] : [startedAt, timeOf(seq)];
  const last = times.length - 1;
  for (let attempt = 1; attempt <= last; attempt++) {
    add("attempts", {
      ...task,
      attempt,
      state: attempt === last ? "finished" : "failed",
      started_at_ms: times[attempt - 1],
      finished_at_ms: times[attempt],
      error_json: attempt === last ? null : JSON.stringify({ name: "Error", message: "The provider is busy." }),
      response_text: attempt === last ? JSON.stringify(payload) : null,
      meta_json: JSON.stringify({ kind: "agent", prompt: `Score it.`, agentId: AGENT.label }),
    });
  }
  add("nodes", { ...task, state: "finished", last_attempt: last, updated_at_ms: timeOf(seq), output_table: "score" });
  return { nodeId, iteration, attempt: last, timestampMs: timeOf(seq) };
}

function toolCall(step) {
  const action = {
    id: `call-${step}`,
    kind: "tool",
    title: "Read",
    detail: { input: { file_path: `src/${step}.ts` } },
  };
  return { type: "action", phase: "completed", action, message: `Line of file ${step}.\n`.repeat(40), ok: true };
}

function addRun(db, { rows, steps }) {
  const add = adderOf(db, RUN);
  let events = 0;
  function report(type, attempt, facts) {
    const json = JSON.stringify({ type, runId: RUN, ...attempt, ...facts });
    add("events", { seq: events++, timestamp_ms: attempt.timestampMs, type, payload_json: json });
  }
  const all = [...rowsOf(0, rows)];
  const outputs = all.filter(({ nodeId }) => nodeId);
  for (const [index, output] of outputs.entries()) {
    const place = index % JUDGES.length;
    const horizon = outputs[index - place - 1]?.seq ?? -1;
    Object.assign(output, { nodeId: JUDGES[place], iteration: Math.floor(index / JUDGES.length) });
    if (place === 0) addFrame(add, output.iteration, horizon);
    const attempt = addTask(add, output, timeOf(horizon) + 10);
    const calls = output === outputs.at(-1) ? steps : 0;
    for (let step = 0; step < calls; step++) report("AgentEvent", attempt, { event: toolCall(step) });
    report("TokenUsageReported", attempt, { model: AGENT.model, inputTokens: 900 + place, outputTokens: 70 });
  }
  writerOf(db)(RUN, all);
  db.prepare("update _smithers_runs set workflow_path = replace(workflow_path, 'narrow.tsx', 'judged.tsx')").run();
}

/** A project with one run, `judged`. Half of its `rows` are tasks' outputs, and its last task takes `steps` steps. */
export function generateTaskRun(folder, size) {
  generateProject(folder, [{ id: RUN, rows: 0 }]);
  writeFileSync(join(folder, ".smithers/workflows/judged.tsx"), workflowOf(0, LOOP));
  const db = new Database(join(folder, "smithers.db"));
  db.transaction(addRun)(db, size);
  db.close();
  return folder;
}
