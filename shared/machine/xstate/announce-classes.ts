// Each copy and build of XState has classes of its own, and a bundler may put them in any file under any name.
// So the code that defines them is edited as it is loaded, to hand each class to a global function.

export interface XStateClass {
  prototype: object;
}

export interface ClassListener {
  actor(Actor: XStateClass): void;
  stateNode(StateNode: XStateClass): void;
}

const LISTENER = "foldback.class";
const IS_XSTATE = /__xstatenode|["']xstate\.stop["']|["']@xstate\.stop["']/;
const CLASS_HEAD = /\bclass _?(?:Actor|StateNode)[$\d]* \{|\b(?:Actor|StateNode)[$\d]* = class [\w$]* ?\{/g;

/** Undefined for code that doesn't define those classes. Every line keeps its number. */
export function withClassesAnnounced(code: string): string | undefined {
  if (!IS_XSTATE.test(code)) return undefined;
  const edited = code.replace(CLASS_HEAD, `$& static { globalThis[Symbol.for("${LISTENER}")]?.(this); }`);
  return edited === code ? undefined : edited;
}

/** A bundle may hold classes of the app that have the same names. They are passed over. */
export function listenForClasses(listener: ClassListener): void {
  function value(announced: XStateClass): void {
    if ("getPersistedSnapshot" in announced.prototype) listener.actor(announced);
    else if ("_initialize" in announced.prototype) listener.stateNode(announced);
  }
  Object.defineProperty(globalThis, Symbol.for(LISTENER), { value, configurable: true });
}
