// `node recording-program.mjs APP SIDE [URL]` runs one app, and prints its CPU time and its actors' states as it exits.
import { existsSync, readFileSync, writeSync } from "node:fs";
import { Socket } from "node:net";
import { setTimeout as pause, setImmediate as tick } from "node:timers/promises";
import { createActor } from "xstate";
import { APPS } from "./recording-apps.mjs";

const [name, side, url] = process.argv.slice(2);
const { machine, events, burst, eventAt } = APPS[name];

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [{ host, port }] = args.flat();
  if (!url || `${host}:${port}` !== new URL(url).host) {
    writeSync(2, `The app tried to contact ${host}:${port}.\n`);
    process.exit(1);
  }
  return connect.apply(this, args);
};

/** Each gives the `inspect` option, and what lets the process end. */
const SIDES = {
  plain: () => ({}),
  record: () => ({}),
  async stately() {
    const inspector = (await import("@statelyai/inspect")).createWebSocketInspector({ url });
    while (inspector.adapter.status !== "open") await pause(5);
    // It sends each event from a timer of its own.
    return { inspect: inspector.inspect, finish: () => pause(5).then(inspector.stop) };
  },
  recordTo: async () => ({ inspect: (await import("foldback/record")).recordTo(url) }),
  async recordActor() {
    const { openStore, recordActor } = await import("foldback/store");
    return { inspect: recordActor(openStore().createRun({ workflow: "recording-apps.mjs" })) };
  },
};

/** Of all threads, in milliseconds. */
function cpu() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** To files and sockets. Only Linux tells. */
function bytesWritten() {
  return existsSync("/proc/self/io") ? Number(readFileSync("/proc/self/io", "utf8").match(/wchar: (\d+)/)[1]) : null;
}

/** Waits out what the start left to other threads, such as compiling an HTTP parser. */
async function settle() {
  for (let before = 0; cpu() - before > 2; await pause(30)) before = cpu();
}

function statesOf(actor, address) {
  const { value, context, children } = actor.getSnapshot();
  const below = Object.entries(children).map(([id, child]) => statesOf(child, `${address}/${id}`));
  return Object.assign({ [address]: { value, context } }, ...below);
}

const { inspect, finish } = await SIDES[side]();
const actor = createActor(machine, { inspect }).start();
await settle();
const start = { ms: cpu(), bytes: bytesWritten() };
// Added after the recorder's own listener, so that its last work counts.
process.on("exit", () => {
  const work = { startMs: start.ms, ms: cpu() - start.ms, bytes: start.bytes && bytesWritten() - start.bytes };
  console.log(JSON.stringify({ ...work, states: statesOf(actor, machine.id) }));
});
for (let n = 0; n < events; n++) {
  actor.send(eventAt(n));
  if ((n + 1) % burst === 0) await tick();
}
await finish?.();
