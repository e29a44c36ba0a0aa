import fc from "fast-check";
import { expect, test } from "vitest";
import { newTask, sumTokens } from "../../runs/task.ts";
import { mergePeriods, timeCovered } from "../../values/periods.ts";
import { hasBegunAsOf, taskAsOf } from "./as-of.ts";
import { allBars, innermostBars, tokensOf } from "./bars.ts";
import { CostIndex } from "./cost-index.ts";

const moment = fc.nat(40);
const state = fc.constantFrom("finished", "finished", "failed", "in-progress", "resumed", "waiting-quota");
const attempt = fc.tuple(moment, fc.nat(6), state, fc.nat(99)).map(([startedAt, ms, state, input]) => {
  return { attempt: 1, state, startedAt, until: startedAt + ms, tokens: { input, output: 1 } };
});
const decision = fc.tuple(moment, fc.nat(6), fc.constantFrom(true, null)).map(([askedAt, ms, approved]) => {
  return { askedAt, until: askedAt + ms, approved };
});
const taskWith = (more) =>
  fc
    .record({
      kind: fc.constantFrom("agent", "agent", "timer"),
      state: fc.oneof(state, fc.constantFrom("pending", "skipped")),
      attempts: fc.array(attempt, { maxLength: 2 }),
      decision: fc.option(decision, { freq: 2 }),
      ...more,
    })
    .map((facts) => ({ ...newTask("r", { id: "a", iteration: 0 }), ...facts }));
const subflow = fc.record({ run: fc.constant("s"), tasks: fc.array(taskWith({}), { maxLength: 2 }) });
const task = taskWith({ seq: fc.option(fc.nat(9)), subflow: fc.oneof(fc.constant(null), subflow) });
const cutoff = fc.option(fc.record({ seq: fc.integer({ min: -1, max: 9 }), time: fc.nat(50) }));
const settings = { seed: 1, numRuns: 2000 };

const startOf = (each) => allBars(each)[0]?.from ?? 0;
/** Mostly in order of time and rows, as a long run's are, so that whole groups lie before a cutoff or after it. */
const manyTasks = fc
  .array(task, { minLength: 40, maxLength: 70 })
  .map((tasks) =>
    tasks
      .toSorted((a, b) => startOf(a) - startOf(b))
      .map((each, index) => ({ ...each, seq: index % 29 === 28 ? each.seq : Math.floor(startOf(each) / 5) })),
  );

test.each([
  ["a few", fc.array(task, { maxLength: 6 }), 2000],
  ["many", manyTasks, 150],
])("the cost as of a cutoff is that of %s tasks, each cut by itself", (_, someTasks, numRuns) => {
  const work = (each) => innermostBars(each).filter(({ waits }) => !waits);
  const property = fc.property(someTasks, cutoff, fc.boolean(), (tasks, at, isWork) => {
    const periodsOf = isWork ? work : allBars;
    const cut = tasks.map((each) => taskAsOf(each, at));
    const periods = mergePeriods(cut.flatMap(periodsOf));
    expect(new CostIndex(tasks, periodsOf).asOf(at)).toEqual({
      span: periods.length > 0 ? { from: periods[0].from, to: periods.at(-1).to } : null,
      ms: timeCovered(periods),
      tokens: sumTokens(cut.map(tokensOf)),
    });
  });
  fc.assert(property, { ...settings, numRuns });
});

test("a task has begun where its state as of the cutoff says so", () => {
  const property = fc.property(task, cutoff, (given, at) => {
    expect(hasBegunAsOf(given, at)).toBe(!["pending", "skipped"].includes(taskAsOf(given, at).state));
  });
  fc.assert(property, settings);
});
