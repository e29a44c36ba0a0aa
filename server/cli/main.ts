import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { FoldbackError, messageOf } from "../../shared/values/error.ts";
import { PACKAGE_ROOT } from "../bundler/package-files.ts";
import { keepSpareThread } from "../project/threads.ts";
import { warn } from "./terminal.ts";
import { withWhatIfOptions } from "./what-if-options.ts";

// Each command's code is loaded only when it runs, as start-up is most of a short command's time.

function integer(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (/^-?\d+$/.test(text) && value >= least && value <= most) return value;
    const range = most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `from ${least} on`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

function addEnv(text: string, env: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = text.match(/^([^=]+)=(.*)$/s) ?? [];
  if (name === undefined) throw new InvalidArgumentError("Write it as NAME=value.");
  return { ...env, [name]: value };
}

function withProject(command: Command): Command {
  return command
    .option("--project <dir>", "the project's folder (default: the nearest one)")
    .option("--db <path|url>", "a SQLite file or a postgres:// URL (default: the project's)")
    .option("--env <NAME=value>", "an environment variable for the workflow; can be repeated", addEnv);
}

function withServer(command: Command): Command {
  return withProject(command)
    .option("--port <n>", "the port; 0 takes a free one", integer(0, 65535))
    .option("--no-open", "don't open a browser");
}

const { version, description } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));
const program = new Command("foldback")
  .description(description)
  .version(version)
  .enablePositionalOptions()
  .configureOutput({ writeErr: warn })
  .exitOverride();

// Options may also come before the command's name.
program.hook("preAction", (_, chosen) => {
  for (const [name, value] of Object.entries(program.opts())) {
    if (chosen.getOptionValueSource(name) !== "cli") chosen.setOptionValue(name, value);
    else if (name === "env") chosen.setOptionValue(name, { ...value, ...chosen.opts().env });
  }
});

function command(usage: string, summary: string, { takesMachine = true } = {}): Command {
  const added = withProject(program.command(usage).description(summary)).option("--json", "print JSON");
  return takesMachine ? added.option("--machine <id>", "only this machine") : added;
}

withServer(program)
  .argument("[path]", "a project, a database, or a workflow or machine file")
  .action(async (path: string | undefined, options) => {
    const looksLikeCommand = path !== undefined && /^[a-z]+$/.test(path);
    if (looksLikeCommand && !existsSync(path)) {
      throw new FoldbackError(
        "UNKNOWN_COMMAND",
        `"${path}" is neither a command nor a path. \`foldback --help\` lists the commands.`,
      );
    }
    if (program.args.length > 1) {
      throw new FoldbackError(
        "TOO_MANY_PATHS",
        `The inspector opens one path, and was given ${program.args.length}. Name their folder.`,
      );
    }
    await (await import("./commands/inspect.ts")).inspect(path, options);
  });
withServer(program.command("demo").description("open the inspector on a copy of the bundled example")).action(
  async (options) => (await import("./commands/inspect.ts")).demo(options),
);
program
  .command("record <command...>")
  .usage("[options] -- <command...>")
  .description("run a Node program or its tests, and record every XState actor")
  .option("--project <dir>", "the project to record into (default: the nearest one)")
  .passThroughOptions()
  .action(async (words, options) => (await import("./commands/record.ts")).record(words, options));
command("runs [filter...]", "list runs with lineage, state, time and tokens")
  .addHelpText("after", "\nA filter is text, or status:, workflow: or state: and a name. Every word must fit.")
  .option("--wait", "fold even the longest runs, however long that takes")
  .action(async (filter, options) => (await import("./commands/runs.ts")).runs(filter, options));
command("tasks <run> [task]", "each task's attempts, time and tokens, or what one was asked, said and called", {
  takesMachine: false,
}).action(async (run, task, options) => (await import("./commands/tasks.ts")).tasks(run, task, options));
command("state <run>", "each machine's state, at the last row or an earlier one")
  .addOption(new Option("--at <seq>", "after this row; -1 is the start").argParser(integer(-1)).conflicts("frame"))
  .option("--frame <n>", "at this Smithers frame", integer(0))
  .action(async (run, options) => (await import("./commands/state.ts")).state(run, options));
command("trace <run>", "every row, its fate, and the state after it")
  .option("--from <seq>", "start at this row", integer(-1))
  .option("--to <seq>", "end at this row", integer(-1))
  .addOption(
    new Option("--changes", "print JSON with only what each row changed in the context").implies({ json: true }),
  )
  .action(async (run, options) => (await import("./commands/trace.ts")).trace(run, options));
command("why <run>", "what the run waits for, or why it stopped").action(async (run, options) =>
  (await import("./commands/why.ts")).why(run, options),
);
command("diff <run-a> <run-b>", "where two runs part, and how each ends").action(async (a, b, options) =>
  (await import("./commands/diff.ts")).diff(a, b, options),
);
withWhatIfOptions(
  command("what-if <run>", "try another row or input, and see the outcome beside the run's"),
  integer,
).action(async (run, options) => (await import("./commands/what-if.ts")).whatIf(run, options));
command("lint [file...]", "find mistakes in machines (default: the whole project)")
  .option("--durable", "apply the rules for durable machines to every machine")
  .action(async (files, options) => (await import("./commands/lint.ts")).lint(files, options));
command("check [run|file|dir...]", "does today's code agree with what was recorded? (default: all runs)", {
  takesMachine: false,
})
  .option("--against <ref>", "compare each run's states with those under the code at a git ref")
  .option("--update", "write today's states to the exported files that differ")
  .action(async (runs, options) => (await import("./commands/check.ts")).check(runs, options));
withProject(program.command("mcp").description("serve runs to a coding agent, as an MCP server on stdio")).action(
  async (options) => (await import("../mcp/serve.ts")).serveMcp(options, version),
);
command("export <run|file>", "write a run as jsonl or html, or a machine as mermaid or xstate")
  .addOption(new Option("--format <format>").choices(["jsonl", "html", "mermaid", "xstate"]).makeOptionMandatory())
  .option("--out <file>", "where to write (default: stdout)")
  .option("--keep-secrets", "in html, show the values of keys that look like secrets")
  .action(async (name, options) => (await import("./commands/export.ts")).exportCommand(name, options));
command("import <file>", "add an exported run, or a list of XState events, to the project's own store")
  .option("--workflow <file>", "the file with the machine to fold it by")
  .action(async (file, options) => (await import("./commands/import.ts")).importCommand(file, options));
command("delete [run|filter...]", "delete runs of the project's own store, by name or by a filter", {
  takesMachine: false,
})
  .option("--all", "every run of the project's own store")
  .option("--yes", "delete the runs that a filter or --all lists")
  .action(async (words, options) => (await import("./commands/delete.ts")).deleteCommand(words, options));

// Last, so that the commands don't inherit it. A mistyped command with arguments is then named as such.
program.allowExcessArguments();

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") process.exit();
  warn(`foldback: can't write the result: ${error.message}`);
  process.exit(2);
});

export async function main(spareThread: Worker | undefined): Promise<void> {
  if (spareThread) keepSpareThread(spareThread);
  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) warn(`foldback: ${messageOf(error)}`);
    // Commander also throws after it has printed the help or the version.
    const succeeded = error instanceof CommanderError && error.exitCode === 0;
    process.exitCode = succeeded ? 0 : 2;
  }
  // A worker may still be running, so we exit as soon as both streams are flushed.
  process.stdout.write("", () => process.stderr.write("", () => process.exit()));
}
