import { FoldbackError } from "../values/error.ts";

/**
 * The machines that a question is about: all of them, or the one that it names. A name that none has is an error,
 * unless there is no machine at all, as then the answer says why.
 */
export function chooseMachines<Machine extends { id: string | null }>(
  machines: Iterable<Machine>,
  wanted: string | undefined,
): Machine[] {
  const all = [...machines].filter(({ id }) => id !== null);
  if (wanted === undefined || all.length === 0) return all;
  const named = all.filter(({ id }) => id === wanted);
  if (named.length > 0) return named;
  const ids = [...new Set(all.map(({ id }) => id))].join(", ");
  throw new FoldbackError("MACHINE_NOT_FOUND", `There is no machine "${wanted}" here. Choose from: ${ids}.`);
}

/** The named machine, or without a name the first. Null asks for none. */
export function chooseMachine<Machine extends { id: string | null }>(
  machines: Iterable<Machine>,
  wanted: string | null | undefined,
): Machine | undefined {
  return wanted === null ? undefined : chooseMachines(machines, wanted)[0];
}
