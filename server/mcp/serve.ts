import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { AnswerPages } from "../../shared/queries/agent/answer-pages.ts";
import { Censor } from "../../shared/queries/export/censor.ts";
import { formatPath, type Path } from "../../shared/values/entries.ts";
import { FoldbackError, problemOf } from "../../shared/values/error.ts";
import { findProject, type ProjectOptions } from "../project/find.ts";
import { leaveNoTrace } from "../sources/leave-no-trace.ts";
import { LiveProject } from "./live-project.ts";
import { INSTRUCTIONS, TOOLS } from "./tools.ts";

const READ_ONLY = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

const MORE = {
  description: "What an answer left out at a $cut: the rest of that list, object or text. It may have cuts of its own.",
  input: { cursor: z.string() },
};

function parsed<Schema extends z.ZodObject>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const isUnknown = issue.code === "unrecognized_keys";
  const problem = isUnknown
    ? `There is no argument "${issue.keys[0]}"`
    : `${formatPath(issue.path as Path)}: ${issue.message}`;
  throw new FoldbackError("BAD_REQUEST", `${problem}. The tool takes ${Object.keys(schema.shape).join(", ")}.`);
}

function createServer(project: LiveProject, version: string): McpServer {
  const server = new McpServer({ name: "foldback", version }, { instructions: INSTRUCTIONS });
  const pages = new AnswerPages();

  function failure(error: unknown): CallToolResult {
    const { code, message } = problemOf(error);
    // One from outside the worker may quote a database's URL.
    const text = pages.first(JSON.stringify({ error: { code, message: new Censor().text(message) } }));
    return { content: [{ type: "text", text }], isError: true };
  }

  function register<Shape extends z.ZodRawShape>(
    name: string,
    { description, input }: { description: string; input: Shape },
    page: (input: z.output<z.ZodObject<Shape>>, cancelled: AbortSignal) => Promise<string>,
  ): void {
    const schema = z.strictObject(input);
    // The SDK only publishes the schema. Its own refusals can be of any length.
    const inputSchema = { "~standard": { ...schema["~standard"], validate: (value: unknown) => ({ value }) } };
    server.registerTool(name, { description, inputSchema, annotations: READ_ONLY }, async (given, { mcpReq }) => {
      try {
        return { content: [{ type: "text", text: await page(parsed(schema, given), mcpReq.signal) }] };
      } catch (error) {
        return failure(error);
      }
    });
  }

  for (const [name, tool] of Object.entries(TOOLS)) {
    register(name, tool, async (input, cancelled) =>
      pages.first(await project.ask((setting) => tool.answer(input, setting), cancelled)),
    );
  }
  register("more", MORE, async ({ cursor }) => pages.more(cursor));
  return server;
}

/** Serves the project on stdin and stdout, until the client goes. */
export function serveMcp(options: ProjectOptions, version: string): Promise<void> {
  leaveNoTrace();
  // A wrong path is told at once, to the person who wrote it.
  findProject(undefined, options);
  const project = new LiveProject(options);
  serveStdio(() => createServer(project, version));
  return new Promise((resolve) => process.stdin.once("end", resolve).once("close", resolve));
}
