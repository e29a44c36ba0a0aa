import { isPlain } from "../../values/entries.ts";
import { inertName } from "../../values/inert-mark.ts";
import { type InertListener, inert, refuseInFold } from "../inert.ts";
import { INEXACT } from "../modules/inexact.ts";

/** Deep enough for the arguments of `new Request(url, { headers: { … } })`. */
const DEEPEST = 3;

function inertAmong(values: unknown[], levels: number): string | undefined {
  for (const value of values) {
    const hasParts = levels > 1 && (Array.isArray(value) || isPlain(value));
    const name = hasParts ? inertAmong(Object.values(value), levels - 1) : inertName(value);
    if (name !== undefined) return name;
  }
  return undefined;
}

/** A real function or class whose result is inert where an argument is, or where it says that it would be inexact. */
export function takingInert<Real extends object>(name: string, real: Real, listener: InertListener): Real {
  function resultOf(args: unknown[], call: () => unknown): object {
    const given = inertAmong(args, DEEPEST);
    if (given !== undefined) {
      refuseInFold(given, listener);
      return inert(given, listener);
    }
    const result = call();
    return result === INEXACT ? (inert(name, listener) as () => never)() : (result as object);
  }
  return new Proxy(real, {
    apply: (target, self, args) => resultOf(args, () => Reflect.apply(target as () => unknown, self, args)),
    construct: (target, args, self) => resultOf(args, () => Reflect.construct(target as () => unknown, args, self)),
  });
}

/** The same for each function of a module. Its classes stay as they are. */
export function eachTakingInert(module: string, exports: object, listener: InertListener): Record<string, unknown> {
  const wrapped = Object.entries(exports).map(([name, value]) => {
    const isFunction = typeof value === "function" && /^[a-z]/.test(name);
    return [name, isFunction ? takingInert(`${module}.${name}`, value, listener) : value];
  });
  return Object.fromEntries(wrapped);
}
