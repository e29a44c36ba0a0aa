// In a simulation, a person answers for the guards that have no code. The answers travel under `$guards` in an event's
// payload or in the run's input, and hold for the whole step that follows.
import { type Container, isPlain } from "../values/entries.ts";

/** By the guard's name. */
export type GuardAnswers = Container;

export interface AnsweredValue {
  value: unknown;
  answers: GuardAnswers;
}

/** An input that is no object has nowhere to carry answers, and so goes under `$input`. */
export function withAnswers(value: unknown, answers: GuardAnswers): unknown {
  if (Object.keys(answers).length === 0) return value;
  return isPlain(value) ? { $guards: answers, ...value } : { $input: value, $guards: answers };
}

export function splitAnswers(carrier: unknown): AnsweredValue {
  if (!isPlain(carrier) || !isPlain(carrier.$guards)) return { value: carrier, answers: {} };
  const { $guards: answers, ...rest } = carrier;
  // A Solmyr workflow looks for them in its input.
  Object.defineProperty(rest, "$guards", { value: answers, enumerable: false });
  return { value: "$input" in rest ? rest.$input : rest, answers };
}

export function allYes(guards: Iterable<string>): GuardAnswers {
  return Object.fromEntries(Array.from(guards, (name) => [name, true]));
}
