import { problemOf } from "../error.ts";
import { type Hang, witness } from "../fold/witness.ts";
import { Inspector } from "./inspector.ts";
import { Reads, type RunScript, type Transport } from "./reads.ts";

export type Request = { beacon: Int32Array; hangs: Hang[] } | { id: number; method: keyof Inspector; args: unknown[] };

export type Response = { id: number } & ({ result: unknown } | { code: string; message: string });

/** The worker's side: gives the function that handles each message from its `Supervisor`. */
export function serve(
  transport: Transport,
  runScript: RunScript,
  respond: (response: Response) => void,
): (request: Request) => void {
  const inspector = new Inspector(new Reads(transport, runScript));
  return async (request) => {
    if ("beacon" in request) {
      Object.assign(witness, request);
      return;
    }
    const { id, method, args } = request;
    try {
      respond({ id, result: await (inspector[method] as (...given: unknown[]) => Promise<unknown>)(...args) });
    } catch (error) {
      respond({ id, ...problemOf(error) });
    }
  };
}
