// Aliases, barrels, namespace imports, custom hooks, context, .provide, Branch, Signal and usePatched.
import { memo, type PropsWithChildren } from "react";
import { OrderProvider, useOrder } from "~/hooks/use-order";
import * as kit from "~/kit";
import { shop } from "~/kit/shop";

const { outputs } = shop;
const courier = new kit.ClaudeCodeAgent({ model: "unused" });

const In = memo(({ state, children }: PropsWithChildren<{ state: string }>) => (useOrder().matches(state) ? children : null));

function Packing() {
  const labels = kit.usePatched("print-labels");
  const order = useOrder();
  return (
    <shop.Sequence>
      {labels && <shop.Task id="label" output={outputs.parcel}>{{ carrier: "none" }}</shop.Task>}
      <kit.Branch
        if={order.context.total > 100}
        then={<shop.Task id="insure" output={outputs.parcel}>{{ carrier: "insured" }}</shop.Task>}
        else={<shop.Task id="weigh" output={outputs.parcel}>{{ carrier: "post" }}</shop.Task>}
      />
      <shop.Task id="book" output={outputs.parcel} agent={courier} skipIf>Book a courier.</shop.Task>
      <shop.Task id="pack" output={outputs.parcel}>{{ carrier: "post" }}</shop.Task>
    </shop.Sequence>
  );
}

const workflow = shop.smithers((ctx) => (
  <shop.Workflow name="order">
    <OrderProvider>
      <In state="pricing">
        <shop.Task id="price" output={outputs.quote}>{() => ({ total: ctx.input.items * 30 })}</shop.Task>
      </In>
      <In state="vetting">
        <kit.Approval id="vet" output={outputs.vetting} request={{ title: "A large order" }} onDeny="continue" />
      </In>
      <In state="billing">
        <shop.Signal id="pay" schema={outputs.payment} />
      </In>
      <In state="packing">
        <Packing />
      </In>
    </OrderProvider>
  </shop.Workflow>
));

export { workflow as default };
