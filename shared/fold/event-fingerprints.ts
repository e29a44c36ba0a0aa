import { type Container, isObject } from "../values/entries.ts";

const OBJECT = Symbol("object");
const LIST = Symbol("list");
const END = Symbol("end");
const BLOCK_BITS = 10;
const BLOCK_MASK = 2 ** BLOCK_BITS - 1;
/** Below this depth a value may be part of a cycle, and is compared by identity. */
const DEEPEST = 64;

/**
 * The content of a list of values, flattened. It holds none of their objects, so it also shows a change that was made
 * in place. Comparing against it is cheaper than hashing, and exact.
 */
export class EventFingerprints {
  /** In blocks, as one long array would be copied each time that it grew. A value lies within one block. */
  private readonly blocks: unknown[][] = [];
  /** Where each value starts in its block. */
  private readonly starts: number[][] = [];
  private readonly ancestors: unknown[] = [];
  private cells: unknown[] = [];
  private at = 0;
  private writing = false;
  private length = 0;

  push(value: unknown): void {
    const block = this.length++ >>> BLOCK_BITS;
    if (block === this.blocks.length) {
      // The last block's size is the best guess of this one's.
      this.blocks.push(new Array(Math.min(this.blocks.at(-1)?.length ?? 0, 16 << BLOCK_BITS)));
      this.starts.push([0]);
    }
    const starts = this.starts[block];
    this.cells = this.blocks[block];
    this.at = starts[starts.length - 1];
    this.writing = true;
    this.walk(value, 0);
    starts.push(this.at);
  }

  matches(index: number, value: unknown): boolean {
    this.cells = this.blocks[index >>> BLOCK_BITS];
    this.at = this.starts[index >>> BLOCK_BITS][index & BLOCK_MASK];
    this.writing = false;
    return this.walk(value, 0);
  }

  truncate(length: number): void {
    if (length >= this.length) return;
    const block = length >>> BLOCK_BITS;
    this.length = length;
    this.blocks.length = this.starts.length = block + 1;
    this.starts[block].length = (length & BLOCK_MASK) + 1;
  }

  private cell(value: unknown): boolean {
    if (!this.writing) return Object.is(this.cells[this.at++], value);
    this.cells[this.at++] = value;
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
