import type { AnyStateMachine } from "xstate";
import { childOf } from "../../values/entries.ts";
import { hashText } from "../../values/hash.ts";
import { isJsonFile } from "../../values/is-json-file.ts";
import { fits } from "../../values/pattern.ts";
import type { ConfigPath } from "../config-path.ts";
import type { CodeLocation } from "./code-location.ts";
import { likeness } from "./likeness.ts";
import { type ConfigOrigin, ORIGIN } from "./origin.ts";
import { type Field, fieldOf, itemOf, type Outline, type ShapeUse, type Spot } from "./outline.ts";

type Written = Outline["definitions"][number];

const LINES_AROUND = 2;
const LONGEST_LINE = 200;

/** The first of those with the highest score. A score below zero rules one out. */
function best<T>(candidates: T[], score: (candidate: T) => number): T | undefined {
  const scores = candidates.map(score);
  const top = scores.reduce((a, b) => Math.max(a, b), 0);
  return candidates[scores.indexOf(top)];
}

function originOf({ config }: AnyStateMachine): ConfigOrigin {
  return (config as { [ORIGIN]?: ConfigOrigin })[ORIGIN] ?? { written: config, pathOf: (path) => path };
}

/** Finds the lines behind a running machine. What it can't follow, it puts at the nearest definition around it. */
export class Locator {
  private readonly entry: Spot;
  private readonly written = new WeakMap<object, Written | undefined>();
  private readonly lines: string[][] = [];

  constructor(
    private readonly outline: Outline,
    private readonly entryFile: string,
  ) {
    this.entry = { file: outline.files.findIndex(({ path }) => path === entryFile), line: 1 };
  }

  /** `path` may index a list where the user wrote a single transition, action or invoke. */
  place(machine: AnyStateMachine, path: ConfigPath): CodeLocation {
    return this.locate(this.follow(machine, path) ?? this.entry);
  }

  /** Like `place`, but where the keys after `state` lead to a shared constant, it gives the state. */
  placeWithin(machine: AnyStateMachine, state: ConfigPath, path: ConfigPath): CodeLocation {
    for (let length = Math.max(state.length, 1); length <= path.length; length++) {
      const part: Partial<Field> | undefined = this.follow(machine, path.slice(0, length));
      if (!part?.inline) return this.place(machine, state);
    }
    return this.place(machine, path);
  }

  /** One entry of a machine's `events`, or else the list. `count`, their number, tells apart those that follow a spread. */
  source(machineId: string, index?: number, count?: number): CodeLocation {
    const { mounts, shapes } = this.outline;
    const mount = best(mounts, ({ shape, file }) => {
      const id = fieldOf(shapes[shape], "id");
      const text = id && shapes[id.shape].text;
      if (text && !fits(text, machineId)) return -1;
      // How much of the id is written out counts most, then having `events`, then being in the entry file.
      const written = text ? text.join("").length + Number(text.length === 1) : 0;
      const hasEvents = fieldOf(shapes[shape], "events") !== undefined;
      return 4 * written + 2 * Number(hasEvents) + Number(file === this.entry.file);
    });
    const events = mount && fieldOf(shapes[mount.shape], "events");
    const entry = events && index !== undefined ? itemOf(shapes[events.shape], index, count) : undefined;
    return this.locate(entry ?? events ?? mount ?? this.entry);
  }

  /** Null for a function that isn't the user's. `near` settles a tie between identical texts. */
  callback(fn: unknown, near?: { machine: AnyStateMachine; path: ConfigPath }): CodeLocation | null {
    if (typeof fn !== "function") return null;
    const hash = hashText(String(fn));
    const sameText = this.outline.functions.filter((known) => known.hash === hash);
    if (sameText.length === 0) return null;
    const part = sameText.length > 1 && near ? this.follow(near.machine, near.path) : undefined;
    if (!near || !part) return this.locate(sameText[0]);
    const { shape, setup } = this.definitionOf(near.machine) as Written;
    const inside = this.search(part.shape, hash) ?? this.search(setup, hash) ?? this.search(shape, hash);
    const closeness = ({ file, line }: Spot): number => (file === part.file ? 1 / (1 + Math.abs(line - part.line)) : 0);
    return this.locate(inside ?? (best(sameText, closeness) as Spot));
  }

  private definitionOf(machine: AnyStateMachine): Written | undefined {
    const { definitions, shapes } = this.outline;
    if (!this.written.has(machine.config)) {
      const { written } = originOf(machine);
      const score = ({ shape }: Written): number =>
        likeness(shapes, shape, written) + (shapes[shape].file === this.entry.file ? 0.5 : 0);
      // A JSON file holds one definition, however little of it could be read.
      const found = isJsonFile(this.entryFile) ? definitions[0] : best(definitions, score);
      this.written.set(machine.config, found);
    }
    return this.written.get(machine.config);
  }

  private follow(machine: AnyStateMachine, path: ConfigPath): ShapeUse | undefined {
    const definition = this.definitionOf(machine);
    if (!definition) return undefined;
    const { shapes } = this.outline;
    const origin = originOf(machine);
    const { file, line } = shapes[definition.shape];
    let part: ShapeUse = { file, line, shape: definition.shape };
    let value = origin.written;
    for (const key of origin.pathOf(path)) {
      const shape = shapes[part.shape];
      const isIndexed = shape.items || Array.isArray(value) || shape.fields?.some((field) => field.key[0] === "0");
      if (key === 0 && !isIndexed) continue;
      const count = Array.isArray(value) ? value.length : undefined;
      const next = shape.items ? itemOf(shape, Number(key), count) : fieldOf(shape, String(key));
      if (!next) break;
      part = next;
      value = childOf(value, key);
    }
    return part;
  }

  /** The shallowest function with this hash. */
  private search(root: number | undefined, hash: number): Spot | undefined {
    const queue = new Set(root === undefined ? [] : [root]);
    for (const index of queue) {
      const shape = this.outline.shapes[index];
      if (shape.hash === hash) return shape;
      for (const part of shape.fields ?? shape.items ?? []) queue.add(part.shape);
      for (const input of shape.call?.inputs ?? []) queue.add(input);
    }
    return undefined;
  }

  private locate({ file, line }: Spot): CodeLocation {
    const found = this.outline.files[file];
    if (!found) return { file: this.entryFile, line: 1, excerpt: { firstLine: 1, lines: [] } };
    this.lines[file] ??= found.text.trimEnd().split(/\r\n|[\n\r\u2028\u2029]/);
    const firstLine = Math.max(1, line - LINES_AROUND);
    const lines = this.lines[file]
      .slice(firstLine - 1, line + LINES_AROUND)
      .map((text) => (text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text));
    return { file: found.path, line, excerpt: { firstLine, lines } };
  }
}
