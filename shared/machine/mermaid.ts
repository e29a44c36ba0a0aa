import type { Chart, ChartState, ChartTransition } from "./chart.ts";

/**
 * All but letters, digits and harmless punctuation become Mermaid's entity codes. So does an underscore that Markdown
 * could take for emphasis, and the space in `direction LR`, which Mermaid obeys wherever on a line it stands.
 */
function text(raw: string): string {
  const unsafe = /[^\p{L}\p{N}\p{M} _.,/]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<=direction|^) |(?<=^\d+)\./giu;
  return (raw.replace(/\s+/g, " ") || " ").replace(unsafe, (character) => `#${character.codePointAt(0)};`);
}

function titleOf({ key, history }: ChartState): string {
  return history === null ? key : `${key} (${history === "deep" ? "H*" : "H"})`;
}

function labelOf({ label, guard, actions, branch, branches }: ChartTransition): string {
  const number = branches > 1 ? `${branch + 1}. ` : "";
  const effects = actions.length > 0 ? ` / ${actions.map((action) => action.label).join(", ")}` : "";
  return `${number}${label}${guard ? ` [${guard.label}]` : ""}${effects}`;
}

/** A `stateDiagram-v2`. Its ids are our own, so the machine's names only ever appear as text. */
export function toMermaid({ states, transitions }: Chart): string {
  const indexes = new Map(states.map(({ id }, index) => [id, index]));
  const alias = (id: string): string => `s${indexes.get(id)}`;
  const lines = ["stateDiagram-v2"];

  function declare(state: ChartState, indent: string): void {
    const declaration = `${indent}state "${text(titleOf(state))}" as ${alias(state.id)}`;
    if (state.children.length === 0) {
      lines.push(declaration);
      return;
    }
    const inner = `${indent}  `;
    lines.push(`${declaration} {`);
    for (const [index, id] of state.children.entries()) {
      const child = states[indexes.get(id) as number];
      if (state.type === "parallel" && index > 0 && child.type !== "history") lines.push(`${inner}--`);
      declare(child, inner);
      if (state.initial.includes(id)) lines.push(`${inner}[*] --> ${alias(id)}`);
      if (child.type === "final") lines.push(`${inner}${alias(id)} --> [*]`);
    }
    lines.push(`${indent}}`);
  }

  declare(states[0], "  ");
  for (const { id, type, initial } of states) {
    const defaults = type === "history" ? initial.filter((target) => indexes.has(target)) : [];
    for (const target of defaults) lines.push(`  ${alias(id)} --> ${alias(target)}`);
  }
  const targetless = new Map<string, string[]>();
  for (const transition of transitions) {
    const { source, targets } = transition;
    const label = text(labelOf(transition));
    for (const target of targets) lines.push(`  ${alias(source)} --> ${alias(target)} : ${label}`);
    if (targets.length === 0) targetless.set(source, [...(targetless.get(source) ?? []), label]);
  }
  // A note, because an arrow back to the state would claim that it is left and entered.
  for (const [id, labels] of targetless) lines.push(`  note right of ${alias(id)} : ${labels.join("<br>")}`);
  return `${lines.join("\n")}\n`;
}
