import type { Container } from "./entries.ts";

// Tells what an object is without `instanceof`, as a test runner or a frame may have its own Date, Map and Error.

export const ERROR_CLASSES = [
  "Error",
  "AggregateError",
  "DOMException",
  "EvalError",
  "RangeError",
  "ReferenceError",
  "SyntaxError",
  "TypeError",
  "URIError",
];

/** Such as `Date`, `Promise` or `HTMLDivElement`. `Object` for most classes of an app. */
export function kindOf(item: object): string {
  return Object.prototype.toString.call(item).slice("[object ".length, -1);
}

export function classNameOf(item: object): string {
  const name = Object.getPrototypeOf(item)?.constructor?.name;
  return typeof name === "string" && name !== "" ? name : "Object";
}

/** The nearest built-in class of an error. Undefined for anything else. */
export function errorBaseOf(item: object): string | undefined {
  for (let link: object | null = item; link !== null; link = Object.getPrototypeOf(link)) {
    const name = classNameOf(link);
    if (ERROR_CLASSES.includes(name)) return name;
  }
  return undefined;
}

export function isActorRef(item: Container): boolean {
  return "sessionId" in item && "getSnapshot" in item && "send" in item;
}

/** Members that mark a promise, a DOM node or a web socket, a stream, a server, a timer, a machine and a state node. */
const HANDLE_MEMBERS = ["then", "dispatchEvent", "pipe", "unref", "getInitialSnapshot", "ownEvents"];

/** Whether an instance stands for something that is alive or hidden, so that its fields say nothing of use. */
export function isHandle(item: Container): boolean {
  const isMember = (name: string): boolean => {
    const own = Object.getOwnPropertyDescriptor(item, name);
    return own ? typeof own.value === "function" : name in item;
  };
  if (HANDLE_MEMBERS.some(isMember)) return true;
  return kindOf(item) !== "Object" && Object.keys(item).length === 0;
}
