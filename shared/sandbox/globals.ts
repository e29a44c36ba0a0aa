export function defineGlobals(values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}

/** `make` is called when the global is first read. */
export function defineLazyGlobal(name: string, make: () => unknown): void {
  const set = (value: unknown): void => defineGlobals({ [name]: value });
  function get(): unknown {
    const value = make();
    set(value);
    return value;
  }
  Object.defineProperty(globalThis, name, { get, set, configurable: true });
}
