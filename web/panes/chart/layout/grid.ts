import { type Box, grown, type Point, type Size } from "./box.ts";
import { LANE } from "./spacing.ts";

/** What a cell may hold: a horizontal or vertical line, text, or the strip next to a state's border. */
export const ACROSS = 1;
export const UPRIGHT = 2;
export const TEXT = 4;
export const VERGE = 8;

/** Past this many cells, they are made larger. */
const MOST_CELLS = 6_000_000;
const NOBODY = 0xffff;

/** The picture as the router sees it: points a lane apart, each knowing its innermost block and what is drawn on it. */
export class Grid {
  readonly pitch: number;
  readonly columns: number;
  readonly owners: Uint16Array;
  readonly flags: Uint8Array;
  private readonly rows: number;

  constructor({ width, height }: Size) {
    this.pitch = Math.max(LANE, Math.ceil(Math.sqrt((width * height) / MOST_CELLS)));
    this.columns = Math.ceil(width / this.pitch) + 1;
    this.rows = Math.ceil(height / this.pitch) + 1;
    this.owners = new Uint16Array(this.columns * this.rows);
    this.flags = new Uint8Array(this.columns * this.rows);
    // No block owns the first column, or a line could leave by one side and come back by the other.
    for (let row = 0; row < this.rows; row++) this.owners[row * this.columns] = NOBODY;
  }

  cellAt({ x, y }: Point): number {
    return Math.round(y / this.pitch) * this.columns + Math.round(x / this.pitch);
  }

  pointOf(cell: number): Point {
    return { x: (cell % this.columns) * this.pitch, y: Math.floor(cell / this.columns) * this.pitch };
  }

  /** Whether `test` holds for every cell in the box. Stops at the first for which it doesn't. */
  every({ x, y, width, height }: Box, test: (cell: number) => boolean): boolean {
    const left = Math.max(0, Math.ceil(x / this.pitch));
    const right = Math.min(this.columns - 1, Math.floor((x + width) / this.pitch));
    const bottom = Math.min(this.rows - 1, Math.floor((y + height) / this.pitch));
    for (let row = Math.max(0, Math.ceil(y / this.pitch)); row <= bottom; row++) {
      for (let column = left; column <= right; column++) if (!test(row * this.columns + column)) return false;
    }
    return true;
  }

  mark(box: Box, flag: number, on = true): void {
    this.every(box, (cell) => {
      this.flags[cell] = on ? this.flags[cell] | flag : this.flags[cell] & ~flag;
      return true;
    });
  }

  markLine(line: Point[], flag = 0, reach = 4): void {
    line.slice(1).forEach((to, at) => {
      const from = line[at];
      const [width, height] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
      const box = { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width, height };
      this.mark(grown(box, reach), flag || (width > height ? ACROSS : UPRIGHT));
    });
  }

  /** A parent is claimed before its children. */
  claim(box: Box, owner: number): void {
    this.every(grown(box, 2), (cell) => {
      if (this.owners[cell] !== NOBODY) this.owners[cell] = owner;
      return true;
    });
    const [left, top, right, bottom] = [box.x, box.y, box.x + box.width, box.y + box.height];
    const topLeft = { x: left, y: top };
    const border = [topLeft, { x: right, y: top }, { x: right, y: bottom }, { x: left, y: bottom }, topLeft];
    this.markLine(border);
    this.markLine(border, VERGE, 9);
  }
}
