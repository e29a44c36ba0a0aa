import { type Program, parse } from "acorn";

const SYNTAX = {
  ecmaVersion: "latest",
  locations: true,
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
} as const;

/** A source map's paths may be percent-encoded, and a file's name may have a `%` of its own. */
function pathOf(source: string, code: string): string {
  if (!source.includes("%") || code.includes(`// ${source}\n`)) return source;
  return source.replace(/(?:%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
}

/** Empties the lines of other people's modules, which esbuild heads with a comment that gives their path. */
export function ownCode(code: string, paths: string[], isOwn: (path: string) => boolean): string {
  const known = new Set(paths);
  let own = false;
  const lines = code.split("\n").map((line) => {
    const path = line.startsWith("// ") && line.slice(3);
    if (path && known.has(path)) own = isOwn(path);
    return own ? line : "";
  });
  return lines.join("\n");
}

export function sourcePaths({ sources }: { sources: string[] }, code: string): string[] {
  return sources.map((source) => pathOf(source, code));
}

export function parseBundle(code: string): Program {
  return parse(code, SYNTAX);
}
