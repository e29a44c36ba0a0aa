import querystring from "fast-querystring";
import { INEXACT } from "./inexact.ts";

// The package knows no other separators than `&` and `=`.

function parse(text: string, ...settings: unknown[]): object | typeof INEXACT {
  if (settings.length > 0) return INEXACT;
  // This mends broken escapes as Node does, which the package doesn't.
  const mended = new URLSearchParams(`&${text ?? ""}`).toString();
  return Object.assign(Object.create(null), querystring.parse(mended));
}

function stringify(fields: Record<string, unknown>, ...settings: unknown[]): string | typeof INEXACT {
  if (settings.length > 0) return INEXACT;
  const present = Object.entries(fields ?? {}).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return querystring.stringify(Object.fromEntries(present));
}

const escapeText = encodeURIComponent;

export { escapeText as escape, parse, parse as decode, stringify, stringify as encode };
