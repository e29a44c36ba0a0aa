import type { ConfigPath } from "../../machine/config-path.ts";
import { type Container, isPlain } from "../../values/entries.ts";
import type { Mistake } from "./workflow.ts";

const RESERVED_NAME = /^(\$|xstate\.|solmyr\.|__proto__$)/;

function kindOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "a list";
  if (value === "") return "empty";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

/** Collects mistakes. It names a wrong value's kind and never quotes it. Null counts as a missing optional field. */
export class Checker {
  readonly mistakes: Mistake[] = [];

  error(code: string, path: ConfigPath, says: string, instead: string): undefined {
    this.mistakes.push({ code, severity: "error", path, says, instead });
  }

  warning(code: string, path: ConfigPath, says: string, instead: string): undefined {
    this.mistakes.push({ code, severity: "warning", path, says, instead });
  }

  wrong(value: unknown, path: ConfigPath, wanted: string): undefined {
    const says = value === undefined ? "is missing." : `is ${kindOf(value)}.`;
    this.error("SOLMYR_FIELD_INVALID", path, says, `${wanted}.`);
  }

  text(value: unknown, path: ConfigPath, wanted: string): string | undefined {
    return typeof value === "string" ? value : this.wrong(value, path, wanted);
  }

  /** A name that Foldback's own events, guards and actions can't collide with. */
  name(value: unknown, path: ConfigPath, wanted: string): string | undefined {
    if (typeof value !== "string") return this.wrong(value, path, wanted);
    if (value.trim() === "") return this.wrong("", path, wanted);
    if (!RESERVED_NAME.test(value)) return value;
    return this.error(
      "SOLMYR_FIELD_INVALID",
      path,
      "is a reserved name.",
      'one that doesn\'t start with "$", "xstate." or "solmyr.".',
    );
  }

  object(value: unknown, path: ConfigPath, wanted: string): Container | undefined {
    return isPlain(value) ? value : this.wrong(value, path, wanted);
  }

  optionalObject(value: unknown, path: ConfigPath, wanted: string): Container {
    return this.object(value ?? {}, path, wanted) ?? {};
  }
}
