/** What a page has and a replay doesn't. */
export const BROWSER_GLOBALS = [
  "window",
  "document",
  "navigator",
  "localStorage",
  "sessionStorage",
  "history",
  "location",
  "matchMedia",
];

/** In a bundle, the user's code reads them with this before their names, so that packages don't see them. */
export const BROWSER_PREFIX = "__browser_";

export function withoutBrowserPrefix(code: string): string {
  return code.replaceAll(BROWSER_PREFIX, "");
}

/** Those that a bundled function's own text reads. */
export function browserGlobalsIn(code: string): string[] {
  return BROWSER_GLOBALS.filter((name) => code.includes(BROWSER_PREFIX + name));
}
