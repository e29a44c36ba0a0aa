/**
 * How a machine is stepped.
 * - `durable`: its state must follow from the rows alone, so spawning an actor is an error.
 * - `live`: the events are a running actor's. A spawned child is a placeholder, since what it sends is among the
 *   events, and an event may answer for a guard that has no code.
 */
export type StepRules = "durable" | "live";
