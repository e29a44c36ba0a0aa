const NEEDED = ["xstate", "xstate-fallback", "zod", "react", "react-dom"];

/** The installed package that a file belongs to, if a replay could do without it and doesn't yet. */
export function replaceablePackage(file: string, without: string[]): string | undefined {
  const name = file.match(/.*node_modules\/((?:@[^/]+\/)?[^/]+)/)?.[1];
  return name === undefined || NEEDED.includes(name) || without.includes(name) ? undefined : name;
}
