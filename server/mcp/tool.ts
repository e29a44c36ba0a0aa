import type { z } from "zod";
import type { Queries } from "../../shared/queries/catalogue.ts";
import type { ProjectConfig } from "../project/find.ts";

/** What a tool is answered from. */
export interface ToolSetting {
  queries: Queries;
  config: ProjectConfig;
  /** Aborted once nobody waits for the answer. */
  signal: AbortSignal;
}

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  input: Shape;
  /** Gives masked JSON text of any length. */
  answer(input: z.output<z.ZodObject<Shape>>, setting: ToolSetting): Promise<string>;
}

export function tool<Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool {
  return definition as Tool;
}
