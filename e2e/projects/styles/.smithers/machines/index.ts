export * from "./order.js";
export * from "./host";
export { default as draftMachine } from "./draft";
