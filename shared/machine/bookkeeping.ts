import type { Key } from "../values/entries.ts";

// A machine that we translate from another format gets guards, actions and context of our own. They are marked, so
// that its author needn't see them.

const BOOKKEEPING = Symbol.for("foldback.bookkeeping");

/** The keys under which we keep something in a machine's context. */
const CONTEXT_KEYS: Key[] = ["$solmyr"];

/** Marks a guard, its params, an action or a task id. */
export function bookkeeping<Added extends object>(added: Added): Added {
  return Object.assign(added, { [BOOKKEEPING]: true });
}

export function isBookkeeping(implementation: unknown): boolean {
  return typeof implementation === "function" && BOOKKEEPING in implementation;
}

export function isBookkeepingKey(key: Key): boolean {
  return CONTEXT_KEYS.includes(key);
}
