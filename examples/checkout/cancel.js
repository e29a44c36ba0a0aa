// What a shopper does, without the page: add tea, pay, and cancel at once.
import { setTimeout as sleep } from "node:timers/promises";
import { createActor, waitFor } from "xstate";
import { checkout } from "./src/checkout.js";

const shop = createActor(checkout).start();
shop.getSnapshot().context.cart.send({ type: "ADD", name: "tea", price: 4 });
shop.send({ type: "SUBMIT" });
await sleep(100);
shop.send({ type: "CANCEL" });

const { value } = await waitFor(shop, (snapshot) => !snapshot.matches("paying"));
console.log(value === "thanked" ? "Your card was charged." : "Cancelled.");
