import { expect, test } from "vitest";
import { assign, createMachine, fromPromise, SimulatedClock } from "xstate";
import { recordedWith, send } from "../../../e2e/support/recorded-with.ts";

async function findingsOf({ queries }, machine?) {
  const { findings } = await queries.why({ run: "run", machine });
  return findings.map(({ kind, message }) => `${kind}: ${message}`);
}

const payment = createMachine({
  id: "payment",
  initial: "charging",
  states: {
    charging: {
      invoke: { src: fromPromise(() => Promise.reject(new TypeError("fetch failed"))), onError: "retrying" },
    },
    retrying: { after: { 2000: "charging" }, on: { CANCEL: "declined" } },
    declined: { type: "final" },
  },
});
const checkout = createMachine({
  id: "checkout",
  initial: "paying",
  states: { paying: { invoke: { id: "payment", src: payment, onDone: "over" } }, over: { type: "final" } },
});
const settle = () => new Promise((done) => setImmediate(done));

test("each actor says what it waits for, and which event it dropped", async () => {
  const drive = async (actor) => {
    send(actor.getSnapshot().children.payment, "CANCEL");
    await settle();
  };
  const opened = await recordedWith(checkout, drive, { clock: new SimulatedClock(), status: "running" });
  expect(await findingsOf(opened)).toEqual([
    "missed-event: checkout/payment dropped CANCEL at row 0, and would take it now.",
    "waiting: checkout/payment is waiting in retrying for its 2 s timer or CANCEL.",
    "waiting: checkout is waiting in paying for checkout/payment to finish.",
  ]);
  expect(await findingsOf(opened, "checkout")).toHaveLength(1);
});

test("a crash is traced from the actor that threw to the root", async () => {
  const saver = createMachine({ id: "saver", on: { SAVE: { actions: () => decodeURIComponent("%") } } });
  const app = createMachine({ id: "app", invoke: { id: "saver", src: saver } });
  expect(
    await findingsOf(await recordedWith(app, (actor) => send(actor.getSnapshot().children.saver, "SAVE"))),
  ).toEqual([
    "actor-failed: app/saver crashed on SAVE at row 0: URIError: URI malformed.",
    "actor-failed: app crashed at row 1, because saver failed and no active state handles that: URIError: URI malformed.",
  ]);
});

test("a restored actor's timer is lost until its state is entered again", async () => {
  const toast = createMachine({
    id: "toast",
    initial: "shown",
    on: { SHOW: { target: ".shown", reenter: true } },
    states: { shown: { after: { 20: "hidden" } }, hidden: {} },
  });
  for (const events of [[], ["SHOW"]]) {
    const clock = new SimulatedClock();
    const snapshot = toast.resolveState({ value: "shown", context: {} });
    let actor;
    const drive = (started) => {
      actor = started;
      send(actor, ...events);
    };
    const [first] = await findingsOf(await recordedWith(toast, drive, { clock, snapshot }));
    clock.increment(100);
    expect(first.startsWith("timer-lost")).toBe(actor.getSnapshot().value === "shown");
  }
});

test("actors that wait alike share a finding, and an ended run says how it ended", async () => {
  const worker = createMachine({ id: "worker", initial: "idle", states: { idle: { on: { JOB: {} } } } });
  const hire = assign({ last: ({ spawn, event }) => spawn(worker, { id: event.id }) });
  const pool = createMachine({
    id: "pool",
    initial: "open",
    states: { open: { on: { HIRE: { actions: hire }, CLOSE: "closed" } }, closed: { type: "final" } },
  });
  const hireAll = (actor) => {
    for (let id = 0; id < 30; id++) actor.send({ type: "HIRE", id: `w${id}` });
  };
  expect(await findingsOf(await recordedWith(pool, hireAll))).toEqual([
    "waiting: pool was waiting in open for HIRE or CLOSE when the program ended.",
    "waiting: pool/w0, pool/w1 and 28 more were waiting in idle for JOB when the program ended.",
  ]);
  expect(await findingsOf(await recordedWith(pool, (actor) => actor.stop()))).toEqual([
    "ended: pool was stopped in open.",
  ]);
  expect(await findingsOf(await recordedWith(pool, (actor) => send(actor, "CLOSE")))).toEqual([
    "final: pool finished in closed at row 0.",
  ]);
});

test("a pending timer's delay is not rounded", async () => {
  const oven = createMachine({ id: "oven", initial: "on", states: { on: { after: { 90000: "off" } }, off: {} } });
  const opened = await recordedWith(oven, () => {}, { clock: new SimulatedClock(), status: "running" });
  expect(await findingsOf(opened)).toEqual(["waiting: oven is waiting in on for its 1 min 30 s timer."]);
});
