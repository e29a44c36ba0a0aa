import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";
import { whole } from "./cut-answers.ts";
import { CLI, ENV } from "./inspector.ts";

/** The SDK's client on `foldback mcp`, until the test ends. Every answer is held to the bound in the manual. */
export async function startAgent(cwd, { cli = CLI, args = [] } = {}) {
  const client = new Client({ name: "test", version: "1" });
  const faults = [];
  client.onerror = (error) => faults.push(error.message);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [cli, "mcp", ...args], cwd, env: ENV }),
  );
  onTestFinished(async () => {
    await client.close();
    expect(faults).toEqual([]);
  });

  async function call(name, input, isError) {
    const result = await client.callTool({ name, arguments: input });
    const [{ text }] = result.content;
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(20_000);
    expect(result.isError ?? false, text).toBe(isError);
    return JSON.parse(text);
  }

  const ask = (name, input = {}) => call(name, input, false);
  const more = (cursor) => ask("more", { cursor });
  return {
    client,
    /** The answer's first page. */
    ask,
    askWhole: async (name, input) => whole(await ask(name, input), more),
    refusal: async (name, input) => (await whole(await call(name, input, true), more)).error,
  };
}
