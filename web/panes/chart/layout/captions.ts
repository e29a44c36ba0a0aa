// What is written on states and arrows, and the room that it takes. The sizes mirror state-box.css and pill.css.

import type { ChartAction, ChartInvoke, ChartState, ChartTransition } from "../../../../shared/machine/chart.ts";
import type { FindingPlace } from "../finding-groups.ts";
import type { ChartChild } from "../outline.ts";
import type { Size } from "./box.ts";
import { wrap } from "./wrap.ts";

export type TextStyle = "name" | "note" | "event";
export type Measure = (text: string, style: TextStyle) => number;

interface PillLine {
  event: string;
  guard: string;
  actions: string;
}

export interface NoteLines {
  lines: string[];
  /** The machine that they name. */
  child?: ChartChild;
}

export interface Pill extends Size {
  /** Several where arrows from inside a collapsed state are bundled. */
  transitions: ChartTransition[];
  /** Its number among guarded branches, from 1. */
  order: number | null;
  lines: PillLine[];
  /** One for each rule that has findings on it. */
  badges: FindingPlace[][];
  /** The width at its right end that is kept for badges or a count. */
  kept: number;
}

/** All that is written in a state, from its top left corner. */
export interface Face extends Size {
  name: string;
  /** Beside the name. */
  aside: string;
  badges: FindingPlace[][];
  /** Under the name. */
  notes: NoteLines[];
  /** What has no room of its own: an open container shows as much of it as fits in its title row. */
  remark: string;
  listed: Pill[];
  columns: number;
}

export const TITLE_HEIGHT = 28;
const NAME_WIDTH = 260;
const NOTE_WIDTH = 190;
const OPEN_NOTE_WIDTH = 300;
const EVENT_WIDTH = 200;
const ONE_LINE_PILL = 120;
const BADGE = 18;
const COUNT = 40;
const TOGGLE = 18;
const ORDER = 15;
const HISTORY_NAMES = { shallow: "H", deep: "H*" };

/** How much is written, and how it is measured. */
export interface Captioning {
  measure: Measure;
  /** Whether there is room for descriptions, tags and actions without a name. */
  roomy: boolean;
  showsActions: boolean;
  /** Whether a listed handler ends in a count. */
  counted: boolean;
}

function namesOf(actions: ChartAction[]): string {
  return actions.map(({ label }) => label).join(", ");
}

function namedOf(actions: ChartAction[]): ChartAction[] {
  return actions.filter(({ named }) => named);
}

/** The event comes first, and the guard and the actions below it. A short guard alone stays beside it. */
function pillLines(event: string, guard: string, actions: string, widthOf: (text: string) => number): PillLine[] {
  const blank = { event: "", guard: "", actions: "" };
  const spaced = (text: string): string => text && ` ${text}`;
  const isShort = actions === "" && widthOf(event + spaced(guard)) <= ONE_LINE_PILL;
  if (isShort) return [{ ...blank, event, guard: spaced(guard) }];
  const linesOf = (part: keyof PillLine, text: string): PillLine[] =>
    text === "" ? [] : wrap(text, EVENT_WIDTH, widthOf).map((line) => ({ ...blank, [part]: line }));
  const sharesLine = guard !== "" && widthOf(guard + spaced(actions)) <= EVENT_WIDTH;
  const below = sharesLine
    ? [{ ...blank, guard, actions: spaced(actions) }]
    : [...linesOf("guard", guard), ...linesOf("actions", actions)];
  return [...linesOf("event", event), ...below];
}

interface PillOptions extends Captioning {
  badges: FindingPlace[][];
  /** For a handler that is listed in its state, what follows the event's name. */
  mark?: string;
}

export function pillOf(transitions: ChartTransition[], options: PillOptions): Pill {
  const { measure, showsActions, counted, badges, mark } = options;
  const [first] = transitions;
  const bundled = transitions.length > 1;
  const widthOf = (text: string): number => measure(text, "event");
  const event = first.label + (bundled ? ` +${transitions.length - 1}` : (mark ?? ""));
  const guard = first.guard && !bundled ? `[${first.guard.label}]` : "";
  const actions = showsActions && !bundled ? namesOf(namedOf(first.actions)) : "";
  const order = first.branches > 1 && !bundled ? first.branch + 1 : null;
  const lines = pillLines(event, guard, actions && `/ ${actions}`, widthOf);
  const widths = lines.map((line) => widthOf(line.event + line.guard + line.actions));
  if (order) widths[0] += ORDER;
  const kept = badges.length * BADGE + (counted && mark !== undefined ? COUNT : 0);
  const width = Math.ceil(Math.max(...widths)) + 14 + kept;
  return { transitions, order, lines, badges, kept, width, height: lines.length * 13 + 5 };
}

interface CaptionNote {
  text: string;
  child?: ChartChild;
}

function invokeNote({ id, src, name, child }: ChartInvoke): CaptionNote {
  const text = src === "actor" || name.startsWith(src) ? `invoke ${name}` : `invoke ${src} as ${name}`;
  return child === null ? { text } : { text, child: { src: child, name, id } };
}

/** The work that the state stands for. */
export function dutiesOf(state: ChartState): CaptionNote[] {
  return [
    ...(state.taskId ? [{ text: `task ${state.taskId.text}` }] : []),
    ...(state.tool ? [{ text: `tool ${state.tool}` }] : []),
    ...(state.pausesForAi ? [{ text: "waits for the AI" }] : []),
    ...(state.tool ? [] : state.invokes.map(invokeNote)),
  ];
}

function actionNotes(state: ChartState, namedOnly: boolean): CaptionNote[] {
  const slots = { entry: state.entry, initial: state.initialActions, exit: state.exit };
  return Object.entries(slots).flatMap(([when, actions]) => {
    const names = namesOf(namedOnly ? namedOf(actions) : actions);
    return names === "" ? [] : { text: `${when} / ${names}` };
  });
}

/** What stands beside the name, before any tags. */
function kindOf({ history, key, type }: ChartState): string {
  if (history) return key;
  return type === "parallel" ? "parallel" : "";
}

interface FaceOptions extends Captioning {
  listed: Pill[];
  collapsed: boolean;
  badges: FindingPlace[][];
  /** The child machines that it names besides those that it invokes. */
  spawnable: string[];
}

export function faceOf(state: ChartState, options: FaceOptions): Face {
  const { listed, collapsed, badges, spawnable, roomy, showsActions, measure } = options;
  const noteWidth = (text: string): number => measure(text, "note");
  const container = state.children.length > 0;
  const open = container && !collapsed;
  const tags = state.tags.map((tag) => `#${tag}`).join(" ");
  const name = state.history ? HISTORY_NAMES[state.history] : state.key;
  const nameWidth = Math.min(measure(name, "name"), NAME_WIDTH) + (container && state.parent !== null ? TOGGLE : 0);

  const hasProse = roomy && !open;
  const notes = [
    ...dutiesOf(state),
    ...spawnable.map((src): CaptionNote => ({ text: `actor ${src}`, child: { src, name: src, id: null } })),
    ...(hasProse && state.description ? [{ text: state.description }] : []),
    ...(showsActions ? actionNotes(state, !hasProse) : []),
  ].map(({ text, child }: CaptionNote) => ({
    lines: wrap(text, open ? OPEN_NOTE_WIDTH : NOTE_WIDTH, noteWidth),
    child,
  }));
  const noteLines = notes.flatMap(({ lines }) => lines);
  const listWidth = Math.max(0, ...listed.map((pill) => pill.width));
  const columns = Math.ceil(Math.sqrt(listed.length / 6));
  const bodyWidth = Math.max(collapsed ? 84 : 0, columns * (listWidth + 4) - 4, ...noteLines.map(noteWidth));

  const kind = kindOf(state);
  const tagsFit = !open && (roomy || nameWidth + 6 + noteWidth(`${kind} ${tags}`.trim()) <= bodyWidth);
  const aside = `${kind} ${tagsFit ? tags : ""}`.trim();
  const asideWidth = aside ? 6 + Math.min(noteWidth(aside), NOTE_WIDTH) : 0;
  const titleWidth = nameWidth + asideWidth + (badges.length > 0 ? 4 + badges.length * BADGE : 0);

  let listHeight = 0;
  for (let row = 0; row < listed.length; row += columns) {
    listHeight += 3 + Math.max(...listed.slice(row, row + columns).map((pill) => pill.height));
  }
  return {
    name,
    aside,
    badges,
    notes,
    remark: open ? [tags, state.description].filter(Boolean).join(" · ") : "",
    listed,
    columns,
    width: Math.max(44, Math.ceil(Math.max(titleWidth, bodyWidth)) + 21),
    height: TITLE_HEIGHT + (noteLines.length + (collapsed ? 1 : 0)) * 14 + listHeight + (listed.length > 0 ? 2 : 0),
  };
}
