// The little that we use of Smithers, an optional peer that is not installed here.

declare module "@smithers-orchestrator/react-reconciler/context" {
  export const SmithersContext: import("react").Context<object | null>;
}

declare module "@smithers-orchestrator/errors/SmithersError" {
  export class SmithersError extends Error {
    constructor(
      code: string,
      summary: string,
      details?: Record<string, unknown>,
      options?: { cause?: unknown; includeDocsUrl?: boolean },
    );
  }
}
