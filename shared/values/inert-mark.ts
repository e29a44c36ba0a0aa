/** An inert value answers this key with what it stands in for, such as `child_process.execSync()`. */
export const INERT = Symbol.for("foldback.inert");

/** Inert values turn into text between these, so that one is still found after it was put in a string. */
export const INERT_OPEN = "\u2063[inert ";
export const INERT_CLOSE = "]\u2063";

/** What the value stands in for, or undefined for a real value. */
export function inertName(value: unknown): string | undefined {
  if (typeof value === "function") return (value as { [INERT]?: string })[INERT];
  if (typeof value !== "string") return undefined;
  const start = value.indexOf(INERT_OPEN);
  return start < 0 ? undefined : value.slice(start + INERT_OPEN.length).split(INERT_CLOSE)[0];
}
