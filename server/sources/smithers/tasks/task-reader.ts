import type { TaskReader } from "../../../../shared/runs/task-reader.ts";
import type { DatabaseReader } from "../reader.ts";
import { EventNoteCache } from "./event-notes.ts";
import { findMatches, readExchange } from "./exchanges.ts";
import { readPolicies } from "./policies.ts";
import { readPrompts } from "./prompts.ts";
import { RunTaskReader } from "./run-tasks.ts";
import { readSteps } from "./steps.ts";
import { readUsage } from "./usage.ts";

/** What the tasks in a Smithers database did. `read` runs its work in one transaction. */
export function taskReaderOver(read: <T>(work: (reader: DatabaseReader) => Promise<T>) => Promise<T>): TaskReader {
  const events = new EventNoteCache();
  const runTasks = new RunTaskReader(events);
  return {
    tasks: ({ run }) => read((reader) => runTasks.read(reader, run)),
    usage: ({ runs }) => read((reader) => readUsage(reader, events, runs)),
    exchange: (query) => read((reader) => readExchange(reader, query, query.most)),
    prompts: ({ run }) => read((reader) => readPrompts(reader, run)),
    policies: ({ run, frames }) => read((reader) => readPolicies(reader, run, frames)),
    steps: (query) => read((reader) => readSteps(reader, query, query.cursor, query.most)),
    matches: ({ run, text }) => read((reader) => findMatches(reader, run, text)),
  };
}
