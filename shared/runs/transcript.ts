import { type TaskId, taskName } from "./task.ts";

export interface AttemptAddress extends TaskId {
  run: string;
  attempt: number;
}

/** The start of a text that may be very long. */
export interface ClippedText {
  text: string;
  /** How many characters were left off its end. */
  omitted: number;
}

/** What an attempt was asked, and what it answered. */
export interface Exchange {
  prompt: ClippedText | null;
  response: ClippedText | null;
  model: string | null;
  /** The stack of its error. */
  stack: string | null;
}

/** What one attempt was asked, as the workflow wrote it. */
export interface RecordedPrompt extends TaskId {
  startedAt: number;
  /** Null where the run's prompts are too long to read them all. */
  text: string | null;
}

/** What an approval asks: its title, and then any summary. */
export function approvalPrompt({ title, summary }: { title?: unknown; summary?: unknown } = {}): string {
  return summary ? `${title}\n${summary}` : `${title}`;
}

/** Words of the agent's. `output` and `stderr` are what it printed, and `said` is what it reported as a message. */
export interface TextStep extends ClippedText {
  kind: "said" | "thought" | "warning" | "output" | "stderr";
  at: number;
  /** Reports with the same id are parts of one step. */
  id: string | null;
}

export interface ToolStep {
  kind: "tool";
  at: number;
  id: string | null;
  name: string;
  /** As JSON. */
  input: ClippedText | null;
  result: ClippedText | null;
  /** Null until the call has ended. */
  ok: boolean | null;
}

/** One thing that an agent did during an attempt. */
export type AgentStep = TextStep | ToolStep;

/** Steps as they were reported, so one step may come in several parts, and on several pages. */
export interface StepPage {
  parts: AgentStep[];
  /** Where the next page starts. It also serves to ask later what a running attempt has added. */
  cursor: number;
  more: boolean;
}

/** An attempt whose prompt or answer holds a text. */
export interface TextMatch extends AttemptAddress {
  where: "prompt" | "answer";
  excerpt: string;
}

export function clip(text: string, most: number): ClippedText {
  return { text: text.slice(0, most), omitted: Math.max(0, text.length - most) };
}

const BEFORE_MATCH = 30;
const AFTER_MATCH = 90;

/** The words around the first place where `text` has `wanted`, in any case. */
function excerptAround(text: string, wanted: string): string | undefined {
  const at = text.toLowerCase().indexOf(wanted.toLowerCase());
  if (at < 0) return undefined;
  const from = Math.max(0, at - BEFORE_MATCH);
  const words = text.slice(from, at + wanted.length + AFTER_MATCH).replace(/\s+/g, " ");
  return from > 0 ? `…${words}` : words;
}

/** The matches in one attempt, each under a key that the task's other attempts share, so that the last one is kept. */
export function matchesIn(
  address: AttemptAddress,
  { prompt, response }: Exchange,
  wanted: string,
): [string, TextMatch][] {
  return (["prompt", "answer"] as const).flatMap((where): [string, TextMatch][] => {
    const excerpt = excerptAround((where === "prompt" ? prompt : response)?.text ?? "", wanted);
    return excerpt ? [[`${where} ${taskName(address)}`, { ...address, where, excerpt }]] : [];
  });
}
