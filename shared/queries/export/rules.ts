// Rules that rewrite plain data field by field. The compiler asks for a rule for every field that can hold text.

export type Rewrite<Value> = (value: Value) => Value;

/** `true`, or `never` for numbers, flags and unions of fixed words. */
type MayHoldText<Value> = Value extends number | boolean | null | undefined | ArrayBufferView
  ? never
  : Value extends string
    ? string extends Value
      ? true
      : never
    : Value extends readonly (infer Item)[]
      ? MayHoldText<Item>
      : true;

type FieldRules<View> = {
  [Name in keyof View as true extends MayHoldText<View[Name]> ? Name : never]-?: (
    value: NonNullable<View[Name]>,
  ) => View[Name];
};

export function keep<Value>(value: Value): Value {
  return value;
}

export function each<Item>(rule: Rewrite<Item>): Rewrite<Item[]> {
  return (items) => items.map((item) => rule(item));
}

/** Gives a copy with each field rewritten by its rule. A field that is null or absent stays so. */
export function fields<View extends object>(rules: FieldRules<NoInfer<View>>): Rewrite<View> {
  const entries = Object.entries(rules) as [keyof View, Rewrite<View[keyof View]>][];
  return (view) => {
    const copy = { ...view };
    for (const [name, rule] of entries) {
      if (view[name] !== null && view[name] !== undefined) copy[name] = rule(view[name]);
    }
    return copy;
  };
}
