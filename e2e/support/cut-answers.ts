/** Puts a cut answer together again, as docs/agents.md says. `more` gives the page for a cursor. */
export async function whole(value, more) {
  if (typeof value !== "object" || value === null) return value;
  const restOf = async ({ cursor }) => whole(await more(cursor), more);
  if (Array.isArray(value)) {
    const items = [];
    for (const item of value) {
      if (item?.$cut && Object.keys(item).length === 1 && item === value.at(-1)) {
        const rest = await restOf(item.$cut);
        return items.concat(Array.isArray(rest) ? rest : [rest]);
      }
      items.push(await whole(item, more));
    }
    return items;
  }
  if (Object.hasOwn(value, "$pairs")) return Object.fromEntries(await whole(value.$pairs, more));
  const { $cut, ...shown } = value;
  if ($cut && Object.hasOwn(value, "$text")) return value.$text + (await restOf($cut));
  const entries = [];
  for (const [key, field] of Object.entries(shown)) entries.push([key, await whole(field, more)]);
  return { ...Object.fromEntries(entries), ...($cut && (await restOf($cut))) };
}
