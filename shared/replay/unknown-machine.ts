import { FoldbackError } from "../error.ts";

export function refuseUnknownMachine(ids: string[], wanted: string | null | undefined): void {
  if (wanted === null || wanted === undefined || ids.length === 0 || ids.includes(wanted)) return;
  throw new FoldbackError("MACHINE_NOT_FOUND", `There is no machine "${wanted}" here. Choose from: ${ids.join(", ")}.`);
}
