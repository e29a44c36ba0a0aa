import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { heading, median, row, time } from "./measure.mjs";
import { CLI } from "./run-command.mjs";

const TOOLS = [
  ["state", (run) => ({ run })],
  ["why", (run) => ({ run })],
  ["trace", (run) => ({ run, from: 5 })],
  ["tasks", (run) => ({ run })],
  ["diff", (run, other) => ({ run, other })],
  ["what-if", (run) => ({ run, drop: 5 })],
  ["check", (run) => ({ run })],
  ["lint", () => ({})],
  ["runs", () => ({})],
];

/** By tool, the time of its first call and the median of three more. */
async function timeTools(cwd, env, run, other) {
  const client = new Client({ name: "bench", version: "1" });
  const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"], cwd, env });
  const cells = [time(await median(1, () => client.connect(transport)))];
  try {
    for (const [name, argumentsOf] of TOOLS) {
      async function call() {
        const answer = await client.callTool({ name, arguments: argumentsOf(run, other) });
        assert.ok(!answer.isError, answer.content[0].text);
      }
      cells.push(`${time(await median(1, call))}, then ${time(await median(3, call))}`);
    }
  } finally {
    await client.close();
  }
  return cells;
}

/** `foldback mcp`, through the SDK's client. One server answers each column, from the top down. */
export async function agent({ env, projects: { demo, long, many } }) {
  heading("MCP", "Tool", "Demo", "100,000 rows", "10,000 runs");
  const columns = [
    await timeTools(demo, env, "launch", "shorter-notes"),
    await timeTools(long, env, "long", "long-other"),
    await timeTools(many, env, "run-5000", "run-5001"),
  ];
  const names = ["Connecting", ...TOOLS.map(([name]) => `\`${name}\``)];
  for (const [index, name] of names.entries()) row(name, ...columns.map((cells) => cells[index]));
}
