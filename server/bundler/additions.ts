import { standIn } from "./bundle-stand-ins.ts";
import { slashed } from "./confine.ts";

// What we add to a file of code before it is bundled, and the way to take that out again. No line of the file moves.

/** esbuild follows a file's last such comment, to any file on the disk. It ends the one line that we append. */
const NO_SOURCE_MAP = "//# sourceMappingURL=none:";
const REQUIRED_META = /var __importMeta = require\("foldback:meta:(?:\\.|[^"\\])*"\)\.default;/;
const SHEBANG = /^(#!.*\r?\n)?/;

function isModule(code: string, path: string): boolean {
  return /(^|[;}])\s*(import|export)\s*[\s{*"']|import\.meta/m.test(code) && !path.endsWith(".cjs");
}

/** The bundler turns `import.meta`, `__dirname` and `__filename` into reads of `__importMeta`, which this defines. */
export function withAdditions(code: string, path: string): string {
  if (!/import\.meta|__dirname|__filename/.test(code)) return `${code}\n${NO_SOURCE_MAP}`;
  const meta = JSON.stringify(standIn("meta", slashed(path)));
  if (isModule(code, path)) return `${code}\nimport __importMeta from ${meta}; ${NO_SOURCE_MAP}`;
  const withMeta = code.replace(SHEBANG, (shebang) => `${shebang}var __importMeta = require(${meta}).default;`);
  return `${withMeta}\n${NO_SOURCE_MAP}`;
}

export function isAppendedLine(line: string): boolean {
  return line.endsWith(NO_SOURCE_MAP);
}

/** The file as the user wrote it. A text that has no additions is given back as it is. */
export function withoutAdditions(text: string): string {
  if (!isAppendedLine(text)) return text;
  return text.slice(0, text.lastIndexOf("\n")).replace(REQUIRED_META, "");
}
