import type { LoadedFile } from "../../replay/loaded-file.ts";
import type { Program, Runtime } from "../../replay/runtime.ts";
import { FoldbackError } from "../../values/error.ts";
import { code, say } from "../../values/sentence.ts";
import { durableProgram } from "../durable/runtime.ts";
import { smithersCommands } from "./commands/commands.ts";
import { SmithersDecoder } from "./decoder.ts";
import { smithersFindings } from "./findings/findings.ts";
import { isFromSmithers, type SmithersRecord } from "./record.ts";
import { SMITHERS_STAND_IN } from "./stand-in.ts";
import { SmithersWorkflow } from "./workflow.ts";

/** The name that a run has if its first render failed. */
const UNNAMED = "workflow";

/** A subflow's run records its parent's file, so of the workflows there, only the recorded name tells which one ran. */
function workflowOfRun(main: SmithersWorkflow, record: SmithersRecord): SmithersWorkflow {
  const { run, workflowName: name } = record;
  const isChild = run.origin === "subflow" && run.id.includes(":child:");
  const others = main.others();
  if (name === undefined || (others.length === 0 && !isChild)) return main;
  const found = [main, ...others].find((workflow) => workflow.nameFor(record) === name);
  if (found || !isChild || name === UNNAMED) return found ?? main;
  throw new FoldbackError(
    "WORKFLOW_MISSING",
    `Importing ${run.workflow} builds no workflow named "${name}". Build this subflow outside the render, under that name.`,
  );
}

function programOf(record: SmithersRecord, file: LoadedFile | undefined): Program | undefined {
  const main = file?.workflow instanceof SmithersWorkflow ? file.workflow : undefined;
  if (!main && !isFromSmithers(record)) return undefined;
  if (file && !main && !file.host.reachedEnd) {
    throw new FoldbackError(
      "WORKFLOW_NEVER_ENDS",
      `Importing ${file.path} stopped at an await, before it built its workflow. ` +
        "In a replay, a process or a connection never calls back. Move that wait into a task.",
    );
  }
  const workflow = main && workflowOfRun(main, record);
  // A file that no longer has a workflow may still have machines to fold.
  const program: Program = {
    ...durableProgram(record, file),
    engineName: "Smithers",
    decoder: new SmithersDecoder(record, workflow?.tables.fields),
    // A copy in our own store is not Smithers' to move.
    commands: record.run.hasFrames ? smithersCommands : undefined,
    setting: { paths: record.rootDir ? [record.rootDir] : [], values: record.auth },
    findings: smithersFindings,
  };
  if (!workflow) return program;
  return { ...program, workflow, machines: () => [], machineHint: say`Call ${code("useSmithersMachine()")} in it` };
}

/** Workflows of Smithers 0.32, which mount machines with a hook and keep their rows in tables. */
export const smithers: Runtime = {
  standIn: SMITHERS_STAND_IN,
  workflowOf: (file) => SmithersWorkflow.mainOf(file),
  programOf,
};
