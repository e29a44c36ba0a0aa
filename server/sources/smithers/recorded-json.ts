import { type Container, isObject } from "../../../shared/values/entries.ts";
import type { Problem } from "../../../shared/values/error.ts";
import type { ForeignCode } from "../../../shared/values/error-code.ts";

/** For Smithers' notes about a run, where one that is broken shouldn't hide the run. */
export function parseOrNull(json: string | null): unknown {
  try {
    return json ? JSON.parse(json) : null;
  } catch {
    return null;
  }
}

export function objectOf(value: unknown): Container {
  return isObject(value) ? value : {};
}

export function textOf(value: unknown): string | null {
  return typeof value === "string" ? value : null;
}

export function recordedError(json: string | null): Problem | null {
  if (!json) return null;
  const { code, name, message } = objectOf(parseOrNull(json));
  return { code: (textOf(code) ?? textOf(name) ?? "UNKNOWN") as ForeignCode, message: textOf(message) ?? json };
}
