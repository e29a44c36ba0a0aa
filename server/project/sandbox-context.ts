import { type Context, constants, createContext } from "node:vm";
import { MessageChannel, moveMessagePortToContext, receiveMessageOnPort } from "node:worker_threads";

/** The web APIs that only compute. A browser's worker has them too. */
const WEB_GLOBALS = [
  ...["URL", "URLSearchParams", "TextEncoder", "TextDecoder", "atob", "btoa", "DOMException"],
  ...["Event", "CustomEvent", "EventTarget", "AbortController", "AbortSignal"],
  ...["Blob", "File", "FormData", "Headers", "Request", "Response"],
  ...["ReadableStream", "WritableStream", "TransformStream", "TextEncoderStream", "TextDecoderStream"],
  ...["ByteLengthQueuingStrategy", "CountQueuingStrategy"],
  ...["setTimeout", "clearTimeout", "queueMicrotask"],
];

/** What those APIs return and throw. They make it with the thread's classes, and not with the context's. */
const RETURNED_CLASSES = [Array, ArrayBuffer, Uint8Array, Promise, Error, TypeError, RangeError, SyntaxError];

/** Node loads several of them only when they are read, which most workflows never do. */
function lend(context: Context, name: string): void {
  Object.defineProperty(context, name, {
    get: () => Reflect.get(globalThis, name),
    set: (value) => Object.defineProperty(context, name, { value, writable: true, configurable: true }),
    configurable: true,
  });
}

/** Makes `instanceof` in the context say what it would in a browser, where there is one class of each name. */
function acceptInstances(context: Context, outer: (typeof RETURNED_CLASSES)[number]): void {
  const inner = context[outer.name];
  const ordinary = Function.prototype[Symbol.hasInstance];
  Object.defineProperty(inner, Symbol.hasInstance, {
    value(this: unknown, value: unknown): boolean {
      return ordinary.call(this, value) || (this === inner && value instanceof outer);
    },
  });
}

/** Node's own `structuredClone` would make the copy with the thread's classes. A port makes it where it is. */
function cloneInto(context: Context): typeof structuredClone {
  let ports: InstanceType<typeof MessageChannel> | undefined;
  return (value, options) => {
    if (!ports) {
      const { port1, port2 } = new MessageChannel();
      ports = { port1, port2: moveMessagePortToContext(port2, context) };
    }
    ports.port1.postMessage(value, options?.transfer as ArrayBuffer[]);
    return receiveMessageOnPort(ports.port2)?.message;
  };
}

/** Where the engine and the user's code run. It has no `process`, `require` or `fetch`. */
export function createSandboxContext(): Context {
  const context = createContext(constants.DONT_CONTEXTIFY);
  for (const name of WEB_GLOBALS) lend(context, name);
  for (const outer of RETURNED_CLASSES) acceptInstances(context, outer);
  const crypto = {
    get subtle(): SubtleCrypto {
      return globalThis.crypto.subtle;
    },
  };
  return Object.assign(context, { self: context, crypto, structuredClone: cloneInto(context) });
}
