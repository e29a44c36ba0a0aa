import { entriesOf, isPlain } from "./entries.ts";
import { preview } from "./preview.ts";
import { oneLine, withMarkedEdges } from "./visible-text.ts";

/** All of a value, to be read. A string is itself, and anything else is written out. */
export interface WholeValue {
  text: string;
  isString: boolean;
}

const INDENT = "  ";

/** An entry to a line, indented by depth. A text of several lines keeps them, behind a bar. */
function writeOut(root: unknown): string {
  const lines: string[] = [];
  const ancestors: unknown[] = [];

  function write(value: unknown, label: string, indent: string): void {
    const heading = (text: string): void => void lines.push(`${label} ${text}`.trimEnd());
    const entries = entriesOf(value);
    if (typeof value === "string" && value.includes("\n")) {
      heading("");
      for (const line of withMarkedEdges(value).split("\n")) lines.push(`${indent}│ ${line}`);
    } else if (ancestors.includes(value)) {
      heading("the same object, in a cycle");
    } else if (entries.length === 0) {
      heading(preview(value, Number.POSITIVE_INFINITY));
    } else {
      const isOrdinary = isPlain(value) || Array.isArray(value);
      heading(isOrdinary ? "" : ((value as object).constructor?.name ?? ""));
      ancestors.push(value);
      for (const [key, child] of entries) {
        const name = typeof key === "number" ? `[${key}]` : oneLine(key);
        write(child, `${indent}${name}:`, indent + INDENT);
      }
      ancestors.pop();
    }
  }

  write(root, "", "");
  return lines.join("\n").trimStart();
}

export function wholeValueOf(value: unknown): WholeValue {
  return typeof value === "string" ? { text: value, isString: true } : { text: writeOut(value), isString: false };
}
