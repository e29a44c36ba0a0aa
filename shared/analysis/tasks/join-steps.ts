import type { AgentStep, TextStep, ToolStep } from "../../runs/transcript.ts";

function isPrinted(step: AgentStep): boolean {
  return step.kind === "output" || step.kind === "stderr";
}

function joinCall(start: ToolStep, later: ToolStep): ToolStep {
  return {
    ...start,
    input: start.input ?? later.input,
    result: later.result ?? start.result,
    ok: later.ok ?? start.ok,
  };
}

/** A message that is reported again either starts over, longer, or goes on. Printed text always goes on. */
function joinText(start: TextStep, later: TextStep): TextStep {
  if (!isPrinted(start) && later.text.startsWith(start.text)) return { ...later, at: start.at };
  return { ...start, text: start.text + later.text, omitted: later.omitted };
}

/** Past this length, printed text starts a new step, so that an endless stream can be shown piece by piece. */
const LONGEST_JOINED = 4000;

function continues(last: AgentStep | undefined, part: TextStep, longest: number): last is TextStep {
  if (last?.kind !== part.kind || last.omitted > 0) return false;
  return isPrinted(part)
    ? last.text.length < longest || !last.text.endsWith("\n")
    : part.id !== null && part.id === last.id;
}

const withoutSpace = (text: string): string => text.replace(/\s+/g, "");

/** The messages that stand right beside a step, on one side. */
function messagesBeside(steps: AgentStep[], index: number, direction: 1 | -1): string {
  const texts: string[] = [];
  for (let at = index + direction; steps[at]?.kind === "said"; at += direction)
    texts.push((steps[at] as TextStep).text);
  return withoutSpace((direction === 1 ? texts : texts.reverse()).join(""));
}

/** Command-line agents both print their words and report them. */
function isEcho(step: AgentStep, index: number, steps: AgentStep[]): boolean {
  if (step.kind !== "output") return false;
  const words = withoutSpace(step.text);
  return messagesBeside(steps, index, -1).includes(words) || messagesBeside(steps, index, 1).includes(words);
}

/** Puts the parts of each step together: a call with its result, and text that came in pieces. */
export function joinSteps(parts: AgentStep[], longest = LONGEST_JOINED): AgentStep[] {
  const steps: AgentStep[] = [];
  const openCalls = new Map<string | null, number>();
  for (const part of parts) {
    const last = steps.at(-1);
    if (part.kind !== "tool") {
      if (continues(last, part, longest)) steps[steps.length - 1] = joinText(last, part);
      else steps.push(part);
      continue;
    }
    const place = openCalls.get(part.id) ?? steps.length;
    steps[place] = place < steps.length ? joinCall(steps[place] as ToolStep, part) : part;
    if (part.ok === null && part.id !== null) openCalls.set(part.id, place);
    else openCalls.delete(part.id);
  }
  return steps.filter((step, index) => !isEcho(step, index, steps));
}

/** A call's input on one line. A lone text, such as a path or a command, stands for itself. */
export function inputText({ input }: ToolStep): string {
  const [, lone] = input?.text.match(/^\{"[\w-]+":("(?:[^"\\]|\\.){0,2000}")\}$/) ?? [];
  return lone === undefined ? (input?.text ?? "") : JSON.parse(lone);
}
