import { createRequire } from "node:module";
import type * as React from "react";
import type { FoldContext } from "../../shared/runs/row-window.ts";
import { FoldbackError, messageOf } from "../../shared/values/error.ts";

/** Smithers 0.32 has the first of these npm scopes, and 0.35 the second. */
const SCOPES = ["@smithers-orchestrator", "@smthrs"];

/** The little that we use of one Smithers. */
export interface SmithersPackages {
  SmithersError: new (
    code: string,
    summary: string,
    details: Record<string, unknown>,
    options: { cause: unknown; includeDocsUrl: boolean },
  ) => Error;
  /** Null unless this Smithers is rendering a workflow. */
  renderedCtx(): FoldContext | null;
}

async function loadScope(scope: string): Promise<SmithersPackages> {
  const contextModule = `${scope}/react-reconciler/context`;
  const { SmithersContext } = await import(contextModule);
  const { SmithersError } = await import(`${scope}/errors/SmithersError`);
  // A hook works only with the React that is rendering, and the copy installed for Foldback may be another.
  const contextFile = createRequire(import.meta.url).resolve(contextModule);
  const { useContext: readContext }: typeof React = createRequire(contextFile)("react");
  const renderedCtx = (): FoldContext | null => {
    try {
      return readContext(SmithersContext);
    } catch {
      // This React throws where it isn't rendering.
      return null;
    }
  };
  return { SmithersError, renderedCtx };
}

/** Each Smithers that is installed. A project that is moving from one scope to the other may have both. */
export async function loadSmithers(): Promise<SmithersPackages[]> {
  const results = await Promise.allSettled(SCOPES.map(loadScope));
  const loaded = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
  if (loaded.length > 0) return loaded;
  const causes = results.map((result) => `\n  ${messageOf((result as PromiseRejectedResult).reason)}`);
  throw new FoldbackError(
    "SMITHERS_MISSING",
    `foldback/smithers needs Smithers' errors and react-reconciler packages, from ${SCOPES.join(" or ")}. ` +
      `Install Smithers, or import foldback/xstate.${causes.join("")}`,
  );
}
