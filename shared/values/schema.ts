export interface SchemaIssue {
  path?: PropertyKey[];
  message: string;
}

/** The part of a zod schema that checks a value. It is the user's, from whichever zod they have. */
export interface Schema<Parsed = unknown> {
  safeParse(value: unknown): { success: true; data: Parsed } | { success: false; error?: { issues?: SchemaIssue[] } };
}
