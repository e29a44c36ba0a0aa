import * as React from "react";
import { orderMachine } from "@machines";
import * as kit from "~/kit";
import { payment, shop } from "~/kit/shop";

const OrderContext = React.createContext<any>(null);

function useOrderMachine() {
  const { input } = shop.useCtx();
  const machine = React.useMemo(
    () => orderMachine.provide({ guards: { isLarge: ({ context }) => context.total > input.vetAbove } }),
    [input.vetAbove],
  );
  const [events] = React.useState(() => [
    kit.taskOutput(shop.outputs.quote, { nodeId: "price" }, ({ total }: any) => ({ type: "PRICED", total })),
    kit.approvalDecided(shop.outputs.vetting, {}, ({ approved }: any) => ({ type: approved ? "ALLOWED" : "REFUSED" })),
    kit.eventReceived("pay", payment, {}, ({ amount }: any) => ({ type: "PAID", amount })),
    kit.taskOutput("parcel", { nodeId: "pack" }, () => ({ type: "PACKED" })),
  ]);
  return kit.useSmithersMachine(machine, { id: "order", input, events });
}

export function OrderProvider({ children }: React.PropsWithChildren) {
  return <OrderContext.Provider value={useOrderMachine()}>{children}</OrderContext.Provider>;
}

export const useOrder = () => React.use(OrderContext);
