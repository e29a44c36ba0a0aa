// Masks the JSON of any command. Each field is masked by its name. One that is not named here counts as ours: its
// texts are masked, and its keys and numbers stay.
import { type Container, isObject, isPlain } from "../../values/entries.ts";
import { withoutShellQuoting } from "../../values/shell-word.ts";
import type { Censor } from "../export/censor.ts";

/** The user's own values, in which a key can announce a secret. */
const DATA = new Set(["context", "output", "error", "payload", "input"]);
/** Our own words, the ids of runs and the names of states. */
const WORDS = new Set([
  "kind",
  "fate",
  "status",
  "verdict",
  "severity",
  "code",
  "op",
  "origin",
  "state",
  "run",
  "runId",
]);
/** State values and counts. */
const SETTLED = new Set(["value", "tokens", "discarded"]);
const ADDRESSES = new Set(["machine", "actor", "sender"]);
const COMMANDS = new Set(["command", "template"]);
/** Their keys are machines' ids, and no names of fields. */
const BY_MACHINE = new Set(["machines", "uncertain", "states", "before", "after"]);

const WITHHELD = "It holds a secret. A person gets it by asking the same of Foldback's command line.";

/** Two values at one path, as `{ path: "user.token", a, b }`. */
function isDifference(value: unknown): value is { path: string } {
  const hasOnlySides = isPlain(value) && Object.keys(value).every((key) => /^(path|a|b|expected|today)$/.test(key));
  return hasOnlySides && typeof value.path === "string";
}

function mapEntries(object: Container, rewrite: (key: string, value: unknown) => [string, unknown]): Container {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => rewrite(key, value)));
}

/** What to do with each kind of thing in an answer. */
interface Treatment {
  text(text: string): string;
  name(address: string): string;
  value(value: unknown, path?: string[]): unknown;
}

function treated(answer: unknown, treatment: Treatment): unknown {
  function difference(sides: { path: string }): Container {
    const keys = sides.path.match(/[\w-]+/g) ?? [];
    return mapEntries(sides, (key, side) => [key, treatment.value(side, key === "path" ? [] : keys)]);
  }

  /** A command with a mask in it would do harm, so there is none. */
  function command(name: string, line: string): [string, string] {
    const isClean = [line, withoutShellQuoting(line)].every((spelling) => treatment.text(spelling) === spelling);
    return isClean ? [name, line] : ["commandWithheld", WITHHELD];
  }

  function field(name: string, value: unknown): [string, unknown] {
    const isText = typeof value === "string";
    if (SETTLED.has(name) || (isText && WORDS.has(name))) return [name, value];
    // A trace's changes are made from masked contexts.
    if (name === "changes" && Array.isArray(value) && value.every((change) => change?.op)) return [name, value];
    if (isText && ADDRESSES.has(name)) return [name, treatment.name(value)];
    if (isText && COMMANDS.has(name)) return command(name, value);
    if (Array.isArray(value) && value.every(isDifference)) return [name, value.map(difference)];
    if (DATA.has(name)) return [name, treatment.value(value)];
    if (BY_MACHINE.has(name) && isPlain(value)) return [name, byMachine(name, value)];
    return [name, ours(value)];
  }

  function byMachine(name: string, machines: Container): Container {
    return mapEntries(machines, (id, value) => {
      if (name === "states") return [treatment.name(id), value];
      // A diff has `uncertain` by side, and then by machine.
      return [treatment.name(id), name === "uncertain" && isPlain(value) ? byMachine(name, value) : ours(value)];
    });
  }

  function ours(value: unknown): unknown {
    if (typeof value === "string") return treatment.text(value);
    if (Array.isArray(value)) return value.map(ours);
    return isObject(value) ? mapEntries(value, field) : value;
  }

  return ours(answer);
}

/** The censor first learns from the answer, which may hold what its runs don't, as a what-if's does. */
export function maskAnswer(answer: unknown, censor: Censor): unknown {
  function learn<Value>(value: Value): Value {
    censor.learn(value);
    return value;
  }
  treated(answer, { text: learn, name: learn, value: learn });
  return treated(answer, censor);
}
