import { afterAll, expect, test, vi } from "vitest";
import * as latest from "xstate";
import * as oldest from "xstate-5.19";
import { randomEvents, randomMachine } from "../../../../e2e/support/random-machine.ts";
import { randomSystem } from "../../../../e2e/support/random-system.ts";
import { record, runsOf } from "../../../../e2e/support/record.ts";
import { toJson } from "../../../values/json.ts";
import { revive } from "../../../values/kept.ts";
import { Backlog } from "./backlog.ts";
import { SystemSummary } from "./system-summary.ts";

const SEEDS = Number(process.env.FOLDBACK_SEEDS ?? 30);
const versions = Object.entries({ latest, oldest });

// XState warns of each event that is sent to a stopped actor.
const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
afterAll(() => warn.mockRestore());

function recordedState({ state }) {
  const { value, status, context, result } = state;
  return { value, status, json: toJson(revive(context?.[0][1])), result: toJson(revive(result)) };
}

function liveState({ value, status, json, output, error }) {
  return { value, status, json, result: toJson(status === "error" ? error : output) };
}

const mapped = (entries, convert) => Object.fromEntries(Array.from(entries, ([key, each]) => [key, convert(each)]));

/** Compares the record with the live actors after each row, and gives where the record ends. */
function expectLive({ recording, rows, live, final }, about) {
  const system = new SystemSummary();
  const expectAll = (all, where) =>
    expect(mapped(system.actors, recordedState), where).toEqual(mapped(Object.entries(all), liveState));
  system.addNotes(recording.opening);
  for (const { seq, actor, sender, signalName, ...row } of rows) {
    const { during, ...record } = JSON.parse(row.record);
    const where = `${about}, row ${seq}`;
    expect([actor, signalName], where).toEqual([live[seq].actor, live[seq].type]);
    expect(record.cause ?? -1, where).toBeLessThan(seq);
    system.addNotes(record.before);
    if (record.timer) expect(system.actors.get(sender).timers.get(record.timer).set.event, where).toBe(signalName);
    system.addRow({ actor, sender, record: { ...record, before: [] } });
    expect(recordedState(system.actors.get(actor)), where).toEqual(liveState(live[seq]));
    system.addNotes(during);
    if (live[seq].system && record.cause === undefined && seq > 0) expectAll(live[seq].system, where);
  }
  system.addNotes(recording.closing);
  expectAll(final, `${about}, at the end`);
  return system;
}

test.each(versions)("every actor's recorded state is the live one, on the %s XState", async (_, xstate) => {
  const statuses = new Set();
  let childRows = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    for (const run of await record(randomSystem(seed, xstate), { xstate })) {
      expect(run.rows).toHaveLength(run.live.length);
      expectLive(run, `seed ${seed}`);
      statuses.add(run.status);
      childRows += run.rows.filter(({ actor }) => actor !== "m").length;
    }
  }
  expect([...statuses].sort()).toEqual(["ended", "failed", "finished", "stopped"]);
  expect(childRows).toBeGreaterThan(SEEDS);
});

test("a backlog that overflows leaves gaps, after which states and timers are right again", async () => {
  let gaps = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    const backlog = new Backlog({ rows: 4, characters: 1e9, runs: 100 });
    const [sent, received] = [[], []];
    const send = (message) => {
      sent.push(message);
      backlog.add(message);
      if (sent.length % 13 === 0) received.push(...backlog.take(1000));
    };
    const runs = await record(randomSystem(seed, latest), { send });
    received.push(...backlog.take());
    expect(backlog.isEmpty).toBe(true);
    runsOf(received).forEach((run, index) => {
      const { live, final, status } = runs[index];
      const timers = (kept) =>
        mapped(expectLive({ ...kept, live, final }, `seed ${seed}`).actors, (actor) => actor.timers);
      expect(timers(run)).toEqual(timers(runs[index]));
      const lost = run.rows.flatMap((row) => JSON.parse(row.record).before ?? []).filter(({ kind }) => kind === "gap");
      expect([run.status, lost.reduce((sum, { rows }) => sum + rows, run.rows.length)]).toEqual([status, live.length]);
      gaps += lost.length;
    });
  }
  expect(gaps).toBeGreaterThan(SEEDS / 2);
});

test.each(versions)("a row names the actions that ran and the states entered, on the %s XState", async (_, xstate) => {
  // At 148, one transition aims into a region that another has filled.
  for (const seed of [...Array(SEEDS * 2).keys(), 148]) {
    const steps = [[]];
    const actions = {};
    const logged = (name) => {
      actions[name] = xstate.assign(() => void steps.at(-1).push(name));
      return [name];
    };
    const decorate = (node, id = "m") => {
      if (node.type === "history") return;
      // XState 5.19 goes nowhere from a parallel state's history that has no memory and no target.
      if (xstate === oldest && node.type === "parallel" && node.states.last) node.states.last.target = "s0";
      Object.assign(node, { entry: logged(`enter ${id}`), exit: logged(`exit ${id}`) });
      if (node.initial) node.initial = { target: node.initial, actions: logged(`initial ${id}`) };
      for (const [type, branches] of Object.entries(node.on ?? {})) {
        for (const [index, branch] of branches.entries()) branch.actions.push(...logged(`take ${id}:${type}:${index}`));
      }
      for (const [key, child] of Object.entries(node.states ?? {})) decorate(child, `${id}.${key}`);
    };
    const machine = randomMachine(seed, { xstate, decorate }).provide({ actions });
    const program = (createActor) => {
      const actor = createActor(machine).start();
      for (const event of randomEvents(seed, 20)) {
        if (actor.getSnapshot().status !== "active") return;
        steps.push([]);
        actor.send(event);
      }
    };
    const [{ recording, rows }] = await record(program, { xstate });
    const named = (step, verb) => step.filter((name) => name.startsWith(verb)).map((name) => name.slice(verb.length));
    [recording.opening[1], ...rows.map((row) => JSON.parse(row.record))].forEach(
      ({ actions = [], microsteps = [] }, index) => {
        const where = `seed ${seed}, step ${index}`;
        expect(
          actions.filter((name) => name.includes(" ")),
          where,
        ).toEqual(steps[index]);
        const taken = microsteps.flatMap(({ transitions }) => transitions).filter((id) => !/::|:xstate/.test(id));
        expect(taken, where).toEqual(named(steps[index], "take "));
        if (microsteps.length > 0)
          expect(
            microsteps.flatMap(({ entered }) => entered),
            where,
          ).toEqual(named(steps[index], "enter "));
      },
    );
  }
});
