import { deepCopy } from "../../shared/values/copy.ts";
import { EVENT_TYPES, randomMachine, randomOf } from "./random-machine.ts";

class Basket {
  items = [];
}

/**
 * A program for `record`: three generations of random machines that spawn, stop and send to one another, set timers,
 * read an outside variable, change context in place, crash, and are stopped or restored.
 */
export function randomSystem(seed, xstate) {
  const { assign, cancel, enqueueActions, fromCallback, fromPromise, fromTransition, raise, SimulatedClock } = xstate;
  const { int, chance, pick, next } = randomOf(seed);
  // Sending burns fuel, so that every exchange ends.
  let fuel = 0;
  let outside = 0;
  const event = () => ({ type: pick(EVENT_TYPES), v: int(10) });
  const isRunning = (actor) => actor?._processingStatus === 1;
  const actors = {
    job: fromPromise(async () => (chance(0.85) ? new Date(int(99)) : Promise.reject(new RangeError("no luck")))),
    echo: fromCallback(({ receive, sendBack, self }) => receive((heard) => isRunning(self._parent) && sendBack(heard))),
    tally: fromTransition((count) => count + 1, 0),
  };

  const effects = (canSpawn) => [
    assign({ drawn: () => [next(), outside++] }),
    ({ context }) => context.basket.items.push(outside++),
    ({ context }) => context.shared.set(int(3), outside++),
    ({ self }) => fuel-- > 0 && isRunning(self._parent) && self._parent.send(event()),
    raise(event(), { delay: 1 + int(30), ...(chance(0.5) && { id: "later" }) }),
    cancel("later"),
    () => chance(0.1) && JSON.parse("{"),
    enqueueActions(({ enqueue, self }) => {
      const child = pick(Object.values(self.getSnapshot().children));
      if (!isRunning(child) || fuel-- <= 0) return;
      if (chance(0.85)) enqueue.sendTo(child, event(), chance(0.2) ? { delay: 5 } : {});
      if (chance(0.2)) enqueue.stopChild(child);
    }),
    ...Array(canSpawn ? 2 : 0).fill(
      assign({
        last: ({ spawn, context }) =>
          fuel-- > 0 ? spawn(pick(["child", "job", "echo", "tally"]), { input: context.shared }) : null,
      }),
    ),
  ];

  function machineOf(level) {
    const decorate = (config) => {
      const base = config.context;
      config.context = ({ input }) => ({ ...base, basket: new Basket(), shared: input ?? new Map() });
      const visit = (node) => {
        for (const branch of Object.values(node.on ?? {}).flat())
          branch.actions.push(pick(effects(level < 2)), pick(effects(false)));
        if (node.on && level < 2 && chance(0.3)) {
          node.invoke = { src: pick(["child", "child", "job"]), input: ({ context }) => context.shared, onError: {} };
        }
        if (node.on && chance(0.2)) node.after = { 10: { actions: ["count"] } };
        for (const child of Object.values(node.states ?? {})) visit(child);
      };
      visit(config);
    };
    const machine = randomMachine(seed * 3 + level, { xstate, depth: 1, decorate });
    return machine.provide({ actors: { ...actors, ...(level < 2 && { child: machineOf(level + 1) }) } });
  }

  return async (createActor) => {
    const machine = machineOf(0);
    const clock = new SimulatedClock();
    const start = (snapshot?) => {
      const actor = createActor(machine, { clock, snapshot });
      actor.subscribe({ error() {} });
      if (chance(0.3)) actor.send(event());
      return actor.start();
    };
    let actor = start();
    for (let step = 0; step < 30 && actor.getSnapshot().status === "active"; step++) {
      fuel = 6;
      if (chance(0.75)) actor.send(event());
      else if (chance(0.5)) clock.increment(int(15));
      else if (chance(0.8)) await new Promise((done) => setImmediate(done));
      else {
        const snapshot = deepCopy(actor.getPersistedSnapshot());
        actor.stop();
        actor = start(snapshot);
      }
    }
    if (chance(0.5)) actor.stop();
    await new Promise((done) => setImmediate(done));
  };
}
