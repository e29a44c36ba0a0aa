import type { NodeKey } from "../../../runs/standing.ts";
import { shellWord } from "../../../values/shell-word.ts";
import type { CommandPlan, CommandTarget, PlanAction, PlanStart } from "./plan.ts";

/** A word that the shell is to expand. */
type Word = string | { expanded: string };

/** Fails where Smithers printed no id, as it would take an empty one for a new run's. */
const READ_FORK_ID = "sed -n 's/^forkedRunId: //p' | grep .";
const PARKED_EXIT_CODE = 3;

function smithers(...words: Word[]): string {
  return ["smithers", ...words.map((word) => (typeof word === "string" ? shellWord(word) : word.expanded))].join(" ");
}

function option(name: string, value: string | null | undefined): string[] {
  return value ? [name, value] : [];
}

function flag(name: string, isSet: boolean): string[] {
  return isSet ? [name] : [];
}

function iterationOf({ iteration }: NodeKey): string[] {
  return option("--iteration", iteration > 0 ? String(iteration) : null);
}

function resumeCommand({ site, root, isEdited }: CommandTarget, { from }: PlanStart, id: Word): string {
  // A fork is made with today's code. A rewound run, like an orphan, has the status `running`.
  const isFork = from === "fork";
  const saysRunning = from === "rewind" || (!isFork && root.status === "running");
  const setsRoot = site.hasLostRoot && (isFork || site.move === null);
  return smithers(
    ...["up", site.workflow, "--run-id", isFork ? id : root.id, "--resume", "true"],
    ...flag("--force", saysRunning),
    ...flag("--accept-workflow-change", isEdited && !isFork),
    ...option("--root", setsRoot ? "." : null),
  );
}

/** Without `--no-deps`, Smithers also deletes the rows of tasks that it counts as later, a parallel one's among them. */
function retryCommand({ site, root, rootTask, isEdited }: CommandTarget, task: NodeKey): string {
  const retried = rootTask ?? task;
  return smithers(
    ...["retry-task", site.workflow, "--run-id", root.id, "--node-id", retried.nodeId, ...iterationOf(retried)],
    "--no-deps",
    ...flag("--force", root.status === "running" || root.status.startsWith("waiting")),
    ...flag("--accept-workflow-change", isEdited),
  );
}

function actionCommand(target: CommandTarget, start: PlanStart, action: PlanAction): string {
  const id: Word = start.from === "fork" ? { expanded: '"$fork"' } : target.replay.record.run.id;
  switch (action.do) {
    case "resume":
      return resumeCommand(target, start, id);
    case "retry":
      return retryCommand(target, action);
    case "signal": {
      const { signalName, data, correlationId } = action;
      return smithers("signal", id, signalName, "--data", data.text, ...option("--correlation", correlationId));
    }
    case "answer": {
      const tail = `:${action.nodeId}:${action.iteration}`;
      const request =
        typeof id === "string" ? `human:${id}${tail}` : { expanded: `human:${id.expanded}${shellWord(tail)}` };
      return smithers("human", "answer", request, "--value", action.data.text);
    }
    default: {
      const notes = [...option("--note", action.note), ...option("--by", action.by)];
      return smithers(action.do, id, "--node", action.nodeId, ...iterationOf(action), ...notes);
    }
  }
}

function startCommands({ site }: CommandTarget, { start, actions }: CommandPlan): string[] {
  if (start.from === "here") return [];
  const { runId, frameNo } = start.frame;
  // Smithers asks before it rewinds, and that question is for the user to answer.
  if (start.from === "rewind") return [smithers("rewind", runId, String(frameNo))];
  const input = option("--input", Object.keys(start.input).length > 0 ? JSON.stringify(start.input) : null);
  const fork = smithers(
    "fork",
    site.workflow,
    "--run-id",
    runId,
    "--frame",
    String(frameNo),
    "--label",
    start.label,
    ...input,
  );
  return [actions.length > 0 ? `fork=$(${fork} | ${READ_FORK_ID})` : fork];
}

/** The plan as one line for a POSIX shell, in the user's folder. It stops at the first step that fails. */
export function commandLine(target: CommandTarget, plan: CommandPlan): string {
  const { start, actions } = plan;
  const steps = actions.map((action, index) => {
    const command = actionCommand(target, start, action);
    const mustPark = action.do === "resume" && index < actions.length - 1;
    return mustPark ? `{ ${command}; [ $? = ${PARKED_EXIT_CODE} ]; }` : command;
  });
  const line = [...startCommands(target, plan), ...steps].join(" && ");
  // Smithers looks for its database and `.env` from the folder that it is started in.
  const { folder } = target.site;
  return folder === null ? line : `(cd ${shellWord(folder.startsWith("..") ? folder : `./${folder}`)} && ${line})`;
}
