import { type AgentStep, type ClippedText, clip, type TextStep } from "../../../../shared/runs/transcript.ts";
import type { Container } from "../../../../shared/values/entries.ts";
import { objectOf, textOf } from "../recorded-json.ts";

const TEXT_KINDS = new Map<unknown, TextStep["kind"]>([
  ["note", "said"],
  ["reasoning", "thought"],
  ["warning", "warning"],
]);

export function clipOrNull(text: string | null, most: number): ClippedText | null {
  return text === null ? null : clip(text, most);
}

/** The part of a step that a `NodeOutput` event holds. */
export function outputPart({ text, stream }: Container, at: number, most: number): AgentStep {
  return { kind: stream === "stderr" ? "stderr" : "output", at, id: null, ...clip(textOf(text) ?? "", most) };
}

/** The part of a step that an `AgentEvent` holds. The starts and ends of sessions and turns are no steps. */
export function actionPart(payload: Container, at: number, most: number): AgentStep | undefined {
  const { type, action, phase, message, ok, entryType } = objectOf(payload.event);
  const { id, kind, title, detail } = objectOf(action);
  if (type !== "action" || kind === "turn") return undefined;
  const text = textOf(message);
  const textKind = kind === "note" && entryType === "thought" ? "thought" : TEXT_KINDS.get(kind);
  if (textKind) return text ? { kind: textKind, at, id: textOf(id), ...clip(text, most) } : undefined;

  // Each agent has its own name for what a tool was given.
  const given = objectOf(detail);
  const input = given.input ?? given.arguments ?? given.args ?? given.changes ?? given.items ?? given.query;
  const hasEnded = phase === "completed";
  return {
    kind: "tool",
    at,
    id: textOf(id),
    name: textOf(title) ?? String(kind),
    input: input === undefined ? null : clip(JSON.stringify(input), most),
    result: hasEnded ? clipOrNull(text, most) : null,
    ok: hasEnded ? ok !== false : null,
  };
}
