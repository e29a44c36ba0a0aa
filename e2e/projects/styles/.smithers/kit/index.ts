export * from "smithers-orchestrator";
export * from "smithers-orchestrator/xstate";
export * as z from "zod/v4";
