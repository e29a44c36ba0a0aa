import { useMachine, useSelector } from "@xstate/react";
import { checkout } from "./checkout.js";

const PRODUCTS = [
  { name: "tea", price: 4 },
  { name: "a teapot", price: 38 },
];

export function Shop() {
  const [state, send] = useMachine(checkout);
  const { cart, total } = state.context;
  const items = useSelector(cart, ({ context }) => context.items);
  const messages = {
    editing: items.length > 0 ? `In your basket: ${items.join(", ")}.` : "Your basket is empty.",
    paying: "Paying…",
    thanked: `Thank you. Your card was charged $${total}.`,
  };
  return (
    <main>
      <h1>Tea shop</h1>
      <p>
        {PRODUCTS.map((product) => (
          <button
            key={product.name}
            type="button"
            disabled={!state.matches("editing")}
            onClick={() => cart.send({ type: "ADD", ...product })}
          >
            Add {product.name}
          </button>
        ))}
      </p>
      <p role="status">{messages[state.value]}</p>
      <button type="button" disabled={!state.can({ type: "SUBMIT" })} onClick={() => send({ type: "SUBMIT" })}>
        Pay ${total}
      </button>
      <button type="button" disabled={!state.matches("paying")} onClick={() => send({ type: "CANCEL" })}>
        Cancel
      </button>
    </main>
  );
}
