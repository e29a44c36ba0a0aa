// What is written on states and arrows, and the room that it takes. The sizes mirror state-box.css and pill.css.
import type { ChartState, ChartTransition } from "../../../../shared/machine/chart.ts";
import type { Size } from "./box.ts";

export type TextStyle = "name" | "note" | "event";
export type Measure = (text: string, style: TextStyle) => number;

export interface Pill extends Size {
  /** Several where arrows from inside a collapsed state are bundled. */
  transitions: ChartTransition[];
  /** Its number among guarded branches, from 1. */
  order: number | null;
  lines: { event: string; guard: string }[];
}

/** All that is written in a state, from its top left corner. */
export interface Face extends Size {
  name: string;
  /** Beside the name. */
  aside: string;
  /** Lines under the name. */
  notes: string[];
  /** What has no room of its own: an open container shows as much of it as fits in its title row. */
  remark: string;
  listed: Pill[];
  columns: number;
}

export const TITLE_HEIGHT = 28;
const NAME_WIDTH = 260;
const NOTE_WIDTH = 190;
const EVENT_WIDTH = 200;
const ONE_LINE_PILL = 120;
const MOST_LINES = 3;
const LONGEST_TEXT = 400;
const TOGGLE = 18;
const ORDER = 15;
const HISTORY_NAMES = { shallow: "H", deep: "H*" };

const graphemes = new Intl.Segmenter();

/** Breaks after a space or separator where it can. The last line ends in an ellipsis if text is left over. */
function wrap(text: string, width: number, measure: (text: string) => number): string[] {
  const flat = text.slice(0, LONGEST_TEXT).replace(/\s+/g, " ");
  if (measure(flat) <= width) return [flat];
  const lines = [""];
  for (const { segment } of graphemes.segment(flat)) {
    const line = lines.pop() as string;
    if (measure(line + segment) <= width) lines.push(line + segment);
    else if (lines.length === MOST_LINES - 1) return [...lines, `${line.trimEnd()}…`];
    else {
      const cut = /^.{6,}[ _./-]/.exec(line)?.[0].length ?? line.length;
      lines.push(line.slice(0, cut), line.slice(cut) + segment);
    }
  }
  return lines;
}

/** `mark` follows the event's name. */
export function pillOf(transitions: ChartTransition[], measure: Measure, mark = ""): Pill {
  const [first] = transitions;
  const bundled = transitions.length > 1;
  const widthOf = (text: string): number => measure(text, "event");
  const event = first.label + (bundled ? ` +${transitions.length - 1}` : mark);
  const guard = first.guard && !bundled ? `[${first.guard.label}]` : "";
  const order = first.branches > 1 && !bundled ? first.branch + 1 : null;
  const lines =
    guard && widthOf(`${event} ${guard}`) <= ONE_LINE_PILL
      ? [{ event, guard: ` ${guard}` }]
      : [
          ...wrap(event, EVENT_WIDTH, widthOf).map((line) => ({ event: line, guard: "" })),
          ...(guard ? wrap(guard, EVENT_WIDTH, widthOf) : []).map((line) => ({ event: "", guard: line })),
        ];
  const widths = lines.map((line, index) => widthOf(line.event + line.guard) + (order && index === 0 ? ORDER : 0));
  return { transitions, order, lines, width: Math.ceil(Math.max(...widths)) + 14, height: lines.length * 13 + 5 };
}

/** The work that the state stands for. */
export function dutiesOf(state: ChartState): string[] {
  return [
    ...(state.taskId ? [`task ${state.taskId.text}`] : []),
    ...(state.tool ? [`tool ${state.tool}`] : []),
    ...(state.pausesForAi ? ["waits for the AI"] : []),
    ...(state.tool ? [] : state.invokes.map(({ src }) => `invoke ${src}`)),
  ];
}

function actionsOf(state: ChartState): string[] {
  return (["entry", "exit"] as const)
    .filter((when) => state[when].length > 0)
    .map((when) => `${when} / ${state[when].map(({ label }) => label).join(", ")}`);
}

/** What stands beside the name, before any tags. */
function kindOf({ history, key, type }: ChartState): string {
  if (history) return key;
  return type === "parallel" ? "parallel" : "";
}

interface FaceOptions {
  listed: Pill[];
  collapsed: boolean;
  /** Whether there is room for descriptions, tags and actions. */
  roomy: boolean;
  measure: Measure;
}

export function faceOf(state: ChartState, { listed, collapsed, roomy, measure }: FaceOptions): Face {
  const noteWidth = (text: string): number => measure(text, "note");
  const container = state.children.length > 0;
  const open = container && !collapsed;
  const tags = state.tags.map((tag) => `#${tag}`).join(" ");
  const name = state.history ? HISTORY_NAMES[state.history] : state.key;
  const nameWidth = Math.min(measure(name, "name"), NAME_WIDTH) + (container && state.parent !== null ? TOGGLE : 0);

  const prose = roomy && !open ? [state.description ?? "", ...actionsOf(state)].filter(Boolean) : [];
  const notes = [...dutiesOf(state), ...prose].flatMap((text) => wrap(text, NOTE_WIDTH, noteWidth));
  const listWidth = Math.max(0, ...listed.map((pill) => pill.width));
  const columns = Math.ceil(Math.sqrt(listed.length / 6));
  const bodyWidth = Math.max(collapsed ? 84 : 0, columns * (listWidth + 4) - 4, ...notes.map(noteWidth));

  const kind = kindOf(state);
  const tagsFit = !open && (roomy || nameWidth + 6 + noteWidth(`${kind} ${tags}`.trim()) <= bodyWidth);
  const aside = `${kind} ${tagsFit ? tags : ""}`.trim();
  const titleWidth = nameWidth + (aside ? 6 + Math.min(noteWidth(aside), NOTE_WIDTH) : 0);

  let listHeight = 0;
  for (let row = 0; row < listed.length; row += columns) {
    listHeight += 3 + Math.max(...listed.slice(row, row + columns).map((pill) => pill.height));
  }
  return {
    name,
    aside,
    notes,
    remark: open ? [tags, state.description].filter(Boolean).join(" · ") : "",
    listed,
    columns,
    width: Math.max(44, Math.ceil(Math.max(titleWidth, bodyWidth)) + 21),
    height: TITLE_HEIGHT + (notes.length + (collapsed ? 1 : 0)) * 14 + listHeight + (listed.length > 0 ? 2 : 0),
  };
}
