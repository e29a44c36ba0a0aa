import * as ownXState from "xstate";

export const EVENT_TYPES = ["A", "B", "C", "D", "note.x", "note.y"];

/** A seeded generator of numbers in [0, 1), with the usual ways to use one. */
export function randomOf(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const int = (below) => Math.floor(next() * below);
  return { next, int, chance: (odds) => next() < odds, pick: (items) => items[int(items.length)] };
}

/**
 * A machine config that is plain JSON: nested, parallel, final and history states, guarded branches, wildcards,
 * `always` and `onDone`. Eventless and done transitions burn fuel that only events refill, so every step ends.
 */
export function randomConfig(seed, { depth = 2 } = {}) {
  const { int, chance, pick } = randomOf(seed);
  const nodes = [];

  function grow(id, level, inParallel) {
    const node = {};
    nodes.push({ id, node });
    if (level > 0 && (level > depth || !chance(inParallel ? 0.85 : 0.4))) return node;
    const parallel = !inParallel && chance(0.3);
    node.states = {};
    for (let i = 0, count = 2 + int(2); i < count; i++) node.states[`s${i}`] = grow(`${id}.s${i}`, level + 1, parallel);
    if (parallel) node.type = "parallel";
    else node.initial = "s0";
    if (!parallel && chance(0.4)) {
      node.states.end = { type: "final" };
      nodes.push({ id: `${id}.end`, node: node.states.end });
    }
    if (level > 0 && chance(0.35)) {
      node.states.last = { type: "history", history: pick(["shallow", "deep"]) };
      nodes.push({ id: `${id}.last`, node: node.states.last });
    }
    return node;
  }

  const root = grow("m", 0, false);
  const parentOf = (id) => id.slice(0, id.lastIndexOf("."));
  const targetFrom = (id) => {
    const siblings = nodes.filter((other) => other.id !== "m" && parentOf(other.id) === parentOf(id));
    return `#${pick(siblings.length > 0 && chance(0.7) ? siblings : nodes.slice(1)).id}`;
  };
  const fuelled = (id) => ({ guard: "hasFuel", target: targetFrom(id), actions: ["burn"] });

  for (const { id, node } of nodes) {
    if (node.type === "history") continue;
    if (chance(0.3)) node.entry = [{ type: "mix", params: { salt: int(100) } }];
    if (chance(0.2)) node.exit = [{ type: "mix", params: { salt: int(100) } }];
    if (node.type === "final") continue;
    node.on = {};
    for (let i = 0, count = id === "m" ? int(2) : 1 + int(2); i < count; i++) {
      node.on[chance(0.1) ? pick(["*", "note.*"]) : pick(EVENT_TYPES)] = Array.from({ length: 1 + int(2) }, () => ({
        ...(chance(0.55) && { guard: pick(["even", "big", "composed", "inFirst"]) }),
        ...(chance(0.8) && { target: targetFrom(id), reenter: chance(0.15) }),
        actions: chance(0.6) ? [pick(["count", "refuel"])] : [],
      }));
    }
    // A bare wildcard also hears done events, so with a target it could go round for ever.
    node.on["*"] &&= node.on["*"].map(({ guard }) => ({ ...(guard && { guard }), actions: ["count"] }));
    if (id !== "m" && chance(0.15)) node.always = [fuelled(id)];
    if (id !== "m" && node.states && chance(0.6)) node.onDone = [fuelled(id)];
  }
  return { id: "m", context: { n: 0, trail: 0, fuel: 1 }, ...root };
}

/** `randomConfig` with its guards and actions, and with output functions. `trail` depends on the order of all calls. */
export function randomMachine(seed, { xstate = ownXState, depth = 2, decorate = (_config) => {} } = {}) {
  const { and, assign, createMachine, not, or, stateIn } = xstate;
  const config = randomConfig(seed, { depth });
  const addOutputs = (node) => {
    if (node.type === "final" && seed % 3 > 0)
      node.output = seed % 3 === 1 ? { v: 7 } : ({ context }) => ({ v: context.n });
    for (const child of Object.values(node.states ?? {})) addOutputs(child);
  };
  addOutputs(config);
  config.output = seed % 2 ? { finished: true } : ({ context }) => context.trail;
  decorate(config);
  const mix = (context, event, salt) =>
    (context.trail * 31 + salt + event.type.length + (event.v ?? event.output?.v ?? 0)) % 1_000_003;
  return createMachine(config, {
    guards: {
      even: ({ context }) => context.trail % 2 === 0,
      big: ({ event }) => event.v > 4,
      hasFuel: ({ context }) => context.fuel > 0,
      inFirst: stateIn("#m.s0"),
      composed: or([and(["even", not("big")]), ({ context }) => context.n % 3 === 0]),
    },
    actions: {
      count: assign({ n: ({ context }) => context.n + 1, trail: ({ context, event }) => mix(context, event, 1) }),
      mix: assign(({ context, event }, { salt }) => ({ trail: mix(context, event, salt) })),
      refuel: assign({ fuel: 2 }),
      burn: assign({ fuel: ({ context }) => context.fuel - 1, trail: ({ context, event }) => mix(context, event, 2) }),
    },
  });
}

export function randomEvents(seed, count) {
  const { int, pick } = randomOf(seed);
  return Array.from({ length: count }, () => ({ type: pick(EVENT_TYPES), v: int(10) }));
}
