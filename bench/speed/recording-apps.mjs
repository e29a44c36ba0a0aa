// The apps whose recording is timed. Each sends `events` events, `burst` to a tick, and these make `rows` rows.
import { assign, createMachine, sendParent, sendTo, setup } from "xstate";

const todo = (id) => ({ id, title: `Todo number ${id}`, done: false });
const listOf = (length, make) => Array.from({ length }, (_, id) => make(id));

const player = createMachine({
  id: "player",
  context: { track: 0, volume: 5, listener: { name: "guest", plays: 0 } },
  initial: "paused",
  on: { VOLUME: { actions: assign({ volume: ({ event }) => event.to }) } },
  states: {
    paused: {
      on: {
        PLAY: {
          target: "playing",
          actions: assign({ listener: ({ context }) => ({ ...context.listener, plays: context.listener.plays + 1 }) }),
        },
      },
    },
    playing: {
      on: {
        PAUSE: "paused",
        SKIP: { guard: ({ context }) => context.volume > 0, actions: assign({ track: ({ event }) => event.to }) },
      },
    },
  },
});
const playerEvent = (n) => ({ type: ["PLAY", "VOLUME", "SKIP", "PAUSE"][n % 4], to: n % 11 });

const listMachine = (items, actions) =>
  createMachine({ id: "list", context: () => ({ filter: "all", items: items() }), on: { CHANGE: { actions } } });

const order = (id) => ({ id, placed: new Date(id * 1000), buyer: { name: `Buyer ${id}` }, tags: ["new", "web"] });

function dispatcher() {
  const log = { lines: 0 };
  const base = setup({ actions: { log: () => log.lines++ } });
  const worker = base.createMachine({
    id: "worker",
    context: { jobs: 0 },
    on: {
      JOB: {
        actions: [
          assign({ jobs: ({ context }) => context.jobs + 1 }),
          "log",
          sendParent(({ event }) => ({ type: "RESULT", job: event.job })),
        ],
      },
    },
  });
  const pass = sendTo(
    ({ event }) => `worker${event.job % 4}`,
    ({ event }) => ({ type: "JOB", job: event.job }),
  );
  return base.createMachine({
    id: "dispatcher",
    context: { last: null },
    invoke: listOf(4, (n) => ({ id: `worker${n}`, src: worker })),
    initial: "idle",
    states: {
      idle: { on: { SUBMIT: { target: "busy", actions: pass } } },
      busy: {
        entry: "log",
        on: { RESULT: { target: "idle", actions: assign({ last: ({ event }) => event.job }) } },
      },
    },
  });
}

export const APPS = {
  small: { title: "A small context, in bursts", machine: player, events: 20_000, burst: 1000, eventAt: playerEvent },
  ticks: {
    title: "A small context, one event a tick",
    machine: player,
    events: 20_000,
    burst: 1,
    eventAt: playerEvent,
  },
  short: { title: "A small context, only 5,000 events", machine: player, events: 5000, burst: 1, eventAt: playerEvent },
  children: {
    title: "Four children with actions, three rows an event",
    machine: dispatcher(),
    events: 5000,
    rows: 15_000,
    burst: 100,
    eventAt: (job) => ({ type: "SUBMIT", job }),
  },
  spread: {
    title: "A list that grows to 2,000 items by spread",
    machine: listMachine(() => [], assign({ items: ({ context, event }) => [...context.items, event.item] })),
    events: 2000,
    burst: 100,
    eventAt: (id) => ({ type: "CHANGE", item: todo(id) }),
  },
  push: {
    title: "A list that grows to 2,000 items by a push in place",
    machine: listMachine(
      () => [],
      ({ context, event }) => context.items.push(event.item),
    ),
    events: 2000,
    burst: 1,
    eventAt: (id) => ({ type: "CHANGE", item: todo(id) }),
  },
  map: {
    title: "One of 1,000 items edited by `map`",
    machine: listMachine(
      () => listOf(1000, todo),
      assign({
        items: ({ context, event }) =>
          context.items.map((item) => (item.id === event.id ? { ...item, done: !item.done } : item)),
      }),
    ),
    events: 2000,
    burst: 1,
    eventAt: (n) => ({ type: "CHANGE", id: (n * 377) % 1000 }),
  },
  window: {
    title: "The latest 300 orders, each with a date, an object and a list",
    machine: listMachine(
      () => listOf(300, order),
      assign({ items: ({ context, event }) => [order(event.id), ...context.items.slice(0, -1)] }),
    ),
    events: 2000,
    burst: 10,
    eventAt: (n) => ({ type: "CHANGE", id: 300 + n }),
  },
};
