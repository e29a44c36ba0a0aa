type Numbers = Uint8Array | Int32Array | Float64Array;

/** A typed array that grows, with a number for each row. */
export class Column<Cells extends Numbers> {
  length = 0;
  cells: Cells;

  constructor(private readonly Kind: new (length: number) => Cells) {
    this.cells = new Kind(16);
  }

  push(value: number): void {
    if (this.length === this.cells.length) {
      const grown = new this.Kind(this.length * 2);
      grown.set(this.cells);
      this.cells = grown;
    }
    this.cells[this.length++] = value;
  }

  /** A view of the cells that hold numbers. */
  filled(): Cells {
    return this.cells.subarray(0, this.length) as Cells;
  }

  copy(): Cells {
    return this.cells.slice(0, this.length) as Cells;
  }
}
