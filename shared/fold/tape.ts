import { type Container, isObject } from "../values/entries.ts";

const OBJECT = Symbol("object");
const LIST = Symbol("list");
const END = Symbol("end");
/** Below this depth a value may be part of a cycle, and is compared by identity. */
const DEEPEST = 64;

/**
 * The content of a list of values, flattened. It holds none of their objects, so it also shows a change that was made
 * in place. Comparing against it is cheaper than hashing, and exact.
 */
export class Tape {
  private readonly cells: unknown[] = [];
  /** Where each value starts. */
  private readonly starts: number[] = [];
  private readonly ancestors: unknown[] = [];
  private at = 0;
  private writing = false;

  get length(): number {
    return this.starts.length;
  }

  push(value: unknown): void {
    this.starts.push(this.cells.length);
    this.writing = true;
    this.walk(value, 0);
  }

  matches(index: number, value: unknown): boolean {
    this.at = this.starts[index];
    this.writing = false;
    return this.walk(value, 0);
  }

  truncate(length: number): void {
    if (length >= this.starts.length) return;
    this.cells.length = this.starts[length];
    this.starts.length = length;
  }

  private cell(value: unknown): boolean {
    if (!this.writing) return Object.is(this.cells[this.at++], value);
    this.cells.push(value);
    return true;
  }

  private walk(value: unknown, depth: number): boolean {
    if (!isObject(value) || depth > DEEPEST) return this.cell(value);
    for (let above = 0; above < depth; above++) {
      if (this.ancestors[above] === value) return this.cell(END) && this.cell(above);
    }
    this.ancestors[depth] = value;
    const prototype = Object.getPrototypeOf(value);
    if (prototype === Object.prototype || prototype === null) return this.cell(OBJECT) && this.fields(value, depth);
    if (Array.isArray(value)) return this.items(value, depth);
    if (!this.cell(prototype)) return false;
    if (value instanceof Date) return this.cell(value.getTime());
    if (value instanceof Map || value instanceof Set) return this.items([...value], depth);
    // An instance may have state that can't be seen from outside, so only the same instance is the same.
    return this.cell(value) && this.fields(value, depth);
  }

  private fields(value: Container, depth: number): boolean {
    for (const key in value) if (!this.cell(key) || !this.walk(value[key], depth + 1)) return false;
    return this.cell(END);
  }

  private items(items: unknown[], depth: number): boolean {
    if (!this.cell(LIST)) return false;
    for (const item of items) if (!this.walk(item, depth + 1)) return false;
    return this.cell(END);
  }
}
