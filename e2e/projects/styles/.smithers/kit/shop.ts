import { approvalDecisionSchema, createSmithers, z } from "~/kit";

export const payment = z.object({ amount: z.number(), currency: z.string().default("EUR") });

export const shop = createSmithers({
  input: z.object({ customer: z.string(), items: z.number(), vetAbove: z.number().default(100) }),
  quote: z.object({ total: z.number() }),
  vetting: approvalDecisionSchema,
  payment,
  parcel: z.object({ carrier: z.string() }),
});
