import * as ownXState from "xstate";
import { storedRowOf } from "../../server/sources/own/record-messages.ts";
import { createRecorder } from "../../shared/runtimes/actors/recorder/recorder.ts";
import { deepCopy } from "../../shared/values/copy.ts";
import { toJson } from "../../shared/values/json.ts";

/** What a live actor holds now. `json` is `toJson` of its context, which later changes to an instance can't reach. */
function stateOf(actor) {
  const { value, status, context, output, error } = actor.getSnapshot();
  return { value, status, context: deepCopy(context), json: toJson(context), output, error };
}

/** Notes what the actors of one system hold, without the recorder's help. */
function watchLive() {
  const addresses = new Map();
  const live = [];
  const ended = new Map();
  const system = () =>
    Object.fromEntries(Array.from(addresses, ([actor, address]) => [address, ended.get(actor) ?? stateOf(actor)]));
  let depth = 0;

  function name(actor) {
    const base = actor._parent ? `${addresses.get(actor._parent)}/${actor.id}` : actor.logic.id;
    const taken = [...addresses.values()].filter((address) => address.replace(/#\d+$/, "") === base).length;
    addresses.set(actor, taken > 0 ? `${base}#${taken + 1}` : base);
  }

  function hook(actor) {
    const { start, _process: take } = actor;
    actor.start = () => {
      start.call(actor);
      if (actor.getSnapshot().status !== "active" && !ended.has(actor)) ended.set(actor, stateOf(actor));
      return actor;
    };
    actor._process = (event) => {
      const isRow = !/^xstate\.(init|stop|promise|observable)/.test(event.type);
      const entry = { actor: addresses.get(actor), type: event.type };
      if (isRow) live.push(entry);
      depth++;
      take.call(actor, event);
      depth--;
      Object.assign(entry, stateOf(actor));
      if (actor.getSnapshot().status !== "active") ended.set(actor, stateOf(actor));
      if (depth === 0 && isRow) live.at(-1).system = system();
    };
    actor.mailbox._process = actor._process;
  }

  function inspect({ type, actorRef, event }) {
    if (type === "@xstate.actor") hook(actorRef);
    if (type !== "@xstate.event" || event.type !== "xstate.init") return;
    ended.delete(actorRef);
    if (!addresses.has(actorRef)) name(actorRef);
  }
  return { inspect, live, system };
}

/** Each run of the messages, as `MemorySource.put` takes it. */
export function runsOf(messages) {
  const runs = new Map();
  for (const message of JSON.parse(JSON.stringify(messages))) {
    const run = runs.get(message.run);
    if (message.kind === "open") {
      const { opening, label } = message;
      const root = opening.find(({ kind }) => kind === "start");
      const workflow = opening.find(({ hash }) => hash && hash === root.machine)?.source?.file ?? null;
      const facts = { label, workflow, machine: root.actor, status: "running", holdsEvents: true, hasStates: true };
      runs.set(message.run, {
        ...facts,
        input: root.input ?? { $undefined: true },
        recording: { opening, closing: [] },
        rows: [],
      });
    } else if (message.kind === "row") {
      run.rows.push(storedRowOf(message));
      run.recording.closing = [];
    } else {
      run.status = message.status;
      run.recording.closing = message.closing;
    }
  }
  return [...runs.values()];
}

/**
 * Runs `program(createActor)`, and gives each run as `MemorySource.put` takes it, in the order of their starts.
 * `live[seq]` is what the actor that took that row then held: `{ actor, type, value, status, context, output, error }`.
 * Where the system came to rest after the row, its `system` has every actor by address. `final` is the same at the end.
 * Other options, such as `sourceOf`, go to the recorder.
 */
export async function record(program, { xstate = ownXState, send = (_message) => {}, ...host } = {}) {
  const messages = [];
  const warnings = [];
  const watchers = [];
  const recorder = createRecorder({
    send: (message) => {
      messages.push(message);
      send(message);
    },
    warn: (text) => warnings.push(text),
    ...host,
  });
  await program((logic, options = {}) => {
    const watcher = watchLive();
    const inspect = (inspection) => {
      const isStart = inspection.type === "@xstate.event" && inspection.event.type === "xstate.init";
      if (isStart && !watchers.includes(watcher)) watchers.push(watcher);
      watcher.inspect(inspection);
      recorder.inspect(inspection);
    };
    return xstate.createActor(logic, { ...options, inspect });
  });
  recorder.end();
  if (warnings.length > 0) throw new Error(warnings.join("\n"));
  return runsOf(messages).map((run, index) => ({
    ...run,
    live: watchers[index].live,
    final: watchers[index].system(),
  }));
}
