import * as pathe from "pathe";
import { inertName } from "../../values/inert-mark.ts";

export function pathOfUrl(url: string | URL): string {
  return decodeURIComponent(new URL(url).pathname).replace(/^\/(?=[A-Za-z]:)/, "");
}

export function urlOfPath(path: string): URL {
  const url = new URL("file:///");
  url.pathname = path.replaceAll("%", "%25");
  return url;
}

/** An inert argument goes in as its marked text, so a fold still refuses the resulting path. */
function asText(argument: unknown): unknown {
  return inertName(argument) === undefined ? argument : String(argument);
}

/** `node:path`, where `cwd` gives the working directory. */
export function pathModule(cwd: () => string): object {
  const resolve = (...parts: string[]): string => pathe.resolve(cwd(), ...parts);
  const relative = (from: string, to: string): string => pathe.relative(resolve(from), resolve(to));
  const path: Record<string, unknown> = { ...pathe, resolve, relative, delimiter: ":" };
  for (const [name, value] of Object.entries(path)) {
    if (typeof value === "function") path[name] = (...args: unknown[]) => value(...args.map(asText));
  }
  path.posix = path;
  return path;
}

export function urlModule(cwd: () => string): object {
  const pathToFileURL = (path: string): URL => urlOfPath(pathe.resolve(cwd(), path));
  return { fileURLToPath: pathOfUrl, pathToFileURL, URL, URLSearchParams };
}

/** What `import.meta` says of a file. */
export function namesOfFile(file: string): object {
  const dir = pathe.dirname(file);
  return { url: urlOfPath(file).href, path: file, filename: file, file: pathe.basename(file), dir, dirname: dir };
}
