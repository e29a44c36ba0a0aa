/** A binary heap of numbers, lowest priority first. */
export class MinQueue {
  private readonly items: number[] = [];
  private readonly priorities: number[] = [];

  push(item: number, priority: number): void {
    let at = this.items.length;
    for (; at > 0 && this.priorities[(at - 1) >> 1] > priority; at = (at - 1) >> 1) this.copy((at - 1) >> 1, at);
    this.items[at] = item;
    this.priorities[at] = priority;
  }

  pop(): number | undefined {
    const { items, priorities } = this;
    const [first, last] = [items[0], items.length - 1];
    let at = 0;
    for (let child = 1; child < last; child = 2 * at + 1) {
      if (child + 1 < last && priorities[child + 1] < priorities[child]) child++;
      if (priorities[child] >= priorities[last]) break;
      this.copy(child, at);
      at = child;
    }
    if (last > 0) this.copy(last, at);
    items.pop();
    priorities.pop();
    return first;
  }

  private copy(from: number, to: number): void {
    this.items[to] = this.items[from];
    this.priorities[to] = this.priorities[from];
  }
}
