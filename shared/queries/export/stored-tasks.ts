import { taskName } from "../../runs/task.ts";
import { type AttemptAddress, matchesIn } from "../../runs/transcript.ts";
import type { Queries } from "../catalogue.ts";
import type { ReportedTasks } from "./report-tasks.ts";

const STEPS_PER_PAGE = 500;

function keyOf(address: AttemptAddress): string {
  return `${address.attempt} ${taskName(address)}`;
}

/** The questions about tasks, as an exported page answers them. */
export function storedTaskQueries({ list, attempts }: ReportedTasks): Partial<Queries> {
  const byKey = new Map(attempts.map((attempt) => [keyOf(attempt.address), attempt]));
  return {
    taskTable: async () => list,
    exchange: async (address) => byKey.get(keyOf(address))?.exchange ?? null,
    async steps({ cursor, ...address }) {
      const steps = byKey.get(keyOf(address))?.steps ?? [];
      const end = Math.min(steps.length, cursor + STEPS_PER_PAGE);
      return { parts: steps.slice(cursor, end), cursor: end, more: end < steps.length };
    },
    async searchTasks({ text }) {
      return [...new Map(attempts.flatMap(({ address, exchange }) => matchesIn(address, exchange, text))).values()];
    },
  };
}
