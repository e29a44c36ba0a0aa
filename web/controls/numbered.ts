/** Pairs each item with its index, as the React key of a list that is never reordered. */
export function numbered<Item>(items: Item[]): { item: Item; key: number }[] {
  return items.map((item, key) => ({ item, key }));
}
