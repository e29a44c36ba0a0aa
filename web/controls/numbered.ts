/** Pairs each item with its index, as the React key of a list whose elements hold no state worth following. */
export function numbered<Item>(items: Item[]): { item: Item; key: number }[] {
  return items.map((item, key) => ({ item, key }));
}
