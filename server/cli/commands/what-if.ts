import type { Queries } from "../../../shared/queries/catalogue.ts";
import { isSimulated } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { refuse } from "../misuse.ts";
import { type CommonOptions, Session } from "../session.ts";
import { write, writeJson } from "../terminal.ts";
import { choicesText, outcomeText, type WhatIfOutcome } from "./what-if-report.ts";

type AskedWhatIf = Parameters<Queries["whatIf"]>[0];

interface WhatIfOptions
  extends CommonOptions,
    Pick<AskedWhatIf, "at" | "signal" | "finish" | "add" | "edit" | "drop" | "move" | "inTime"> {
  event?: string;
  /** As JSON. */
  input?: string;
  payload?: string;
  correlation?: string;
  guard?: Record<string, boolean>;
  cut?: boolean;
  list?: boolean;
  label?: string;
  save?: boolean;
  append?: boolean;
}

function parseOption(name: string, json: string | undefined): unknown {
  try {
    return json === undefined ? undefined : JSON.parse(json);
  } catch (error) {
    return refuse(`--${name} is not JSON: ${(error as Error).message}`);
  }
}

/** The change, and the details that only a change has a use for. */
function changeOf(options: WhatIfOptions): Omit<AskedWhatIf, "run"> {
  const { signal = options.event, finish, add, edit, drop, move, inTime } = options;
  return {
    ...{ signal, finish, add, edit, drop, move, inTime },
    input: parseOption("input", options.input),
    payload: parseOption("payload", options.payload),
    correlationId: options.correlation,
    guards: options.guard,
    keepLater: options.cut ? false : undefined,
  };
}

/** Gives the id of the run that holds the what-if. Only this opens the store for writing. */
async function save(
  session: Session,
  parent: Run,
  outcome: WhatIfOutcome["json"],
  options: WhatIfOptions,
): Promise<string> {
  const { edit, keepLater, row, replaced } = outcome;
  const { Project } = await import("../../project/project.ts");
  const { saveMove, saveWhatIf } = await import("../../sources/save-what-if.ts");
  const { runSources } = new Project(session.config);
  try {
    const simulated = isSimulated(parent, (id) => runSources.own.find(id));
    if (simulated) await session.queries.checkMove({ run: parent.id, edit });
    if (!options.append)
      return await saveWhatIf(runSources, { parent: parent.id, label: options.label, edit, keepLater });
    const isAtEnd = row?.seq === outcome.parent.seq + 1 && replaced.length === 0;
    if (!simulated || edit.op !== "insert" || !isAtEnd)
      refuse("--append only adds a row at the end of a simulation. Use --save.");
    saveMove(runSources, parent.id, edit.row);
    return parent.id;
  } finally {
    await runSources.close();
  }
}

export async function whatIf(name: string, options: WhatIfOptions): Promise<void> {
  const { machine, at } = options;
  const change = changeOf(options);
  const isWritten = options.save || options.append;
  const hasChange = Object.values(change).some((value) => value !== undefined);
  if (hasChange && options.list) refuse("--list shows what could be added, and takes no change.");
  if (!hasChange && isWritten) refuse("There is no change to save. `foldback what-if --help` lists them.");
  if (options.label !== undefined && !options.save) refuse("--label names a saved what-if. Add --save.");
  const session = Session.open(options);
  const parent = await session.find(name);
  if (!hasChange) {
    const { json } = await session.queries.whatIfChoices({ run: parent.id, machine, at });
    return options.json ? writeJson(json) : write(choicesText(json));
  }
  const outcome = await session.queries.whatIf({ run: parent.id, machine, at, ...change });
  const saved = isWritten ? await save(session, parent, outcome.json, options) : null;
  return options.json ? writeJson({ ...outcome.json, saved }) : write(outcomeText(parent, outcome, saved));
}
