import assert from "node:assert/strict";
import { lintMachine } from "@smithers-orchestrator/xstate";
import * as xstate from "xstate";
import { randomMachine, randomOf } from "../../e2e/support/random-machine.ts";
import { lint, refusal } from "../../shared/lint/lint.ts";

const MACHINES = 3000;
const LINT_CODES = 11;

const event = { type: "A" };
const BUILTINS = [
  xstate.raise(event),
  xstate.sendTo("other", event),
  xstate.sendParent(event),
  xstate.forwardTo("other"),
  xstate.emit(event),
  xstate.enqueueActions(() => {}),
  xstate.spawnChild("work"),
  xstate.stopChild("other"),
  xstate.cancel("timer"),
  xstate.log("hello"),
  xstate.assign({ ref: ({ spawn }) => spawn("work") }),
];
const NAMED = { custom: () => {}, ...Object.fromEntries(BUILTINS.map((action, index) => [`named${index}`, action])) };
const ACTIONS = [
  ...BUILTINS,
  ...Object.keys(NAMED),
  () => {},
  "missing",
  { type: "named0" },
  "xstate.assign",
  "xstate.x",
];

/** A random machine, strewn with what Smithers refuses and with what only looks like it. */
function strewnMachine(seed) {
  const { chance, pick } = randomOf(-seed);
  const odds = pick([0, 0.02, 0.1]);
  const strew = (actions = []) => (chance(odds) ? [...actions, pick(ACTIONS)] : actions);
  function decorate(node) {
    for (const child of Object.values(node.states ?? {})) decorate(child);
    if (chance(0.15))
      node.meta = { smithersTaskId: pick(["task", "task", "", null, 7, undefined, ({ n }) => `t${n}`]) };
    if (chance(odds / 2)) node.invoke = pick([{ src: "work" }, []]);
    if (chance(odds / 2)) node.after = pick([{ 5: { actions: "count" } }, { 5: [] }, {}]);
    if (node.on && chance(odds / 4)) node.on["xstate.after.5.elsewhere"] = [{}];
    if (node.initial) node.initial = { target: node.initial, actions: strew() };
    Object.assign(node, { entry: strew(node.entry), exit: strew(node.exit) });
    const transitions = [...Object.values(node.on ?? {}), node.always ?? [], node.onDone ?? []].flat();
    for (const transition of transitions) if (transition) transition.actions = strew(transition.actions);
  }
  return randomMachine(seed, { decorate }).provide({ actions: NAMED });
}

function smithersVerdict(machine) {
  try {
    lintMachine("m", machine);
    return undefined;
  } catch ({ code, details }) {
    return { code, state: details.stateId };
  }
}

export function compareRefusals() {
  const codes = [];
  for (let seed = 1; seed <= MACHINES; seed++) {
    const machine = strewnMachine(seed);
    const [finding, oracle] = [refusal("m", machine), smithersVerdict(machine)];
    const verdict = finding && { code: finding.code, state: finding.state };
    assert.deepEqual({ seed, verdict }, { seed, verdict: oracle });
    const listed = lint("m", machine).find(({ refused }) => refused);
    assert.deepEqual({ seed, finding: listed }, { seed, finding });
    if (oracle) codes.push(oracle.code);
  }
  assert.equal(new Set(codes).size, LINT_CODES, "some code never came up");
  return `${MACHINES} lint verdicts agree (${codes.length} refusals, with all ${LINT_CODES} codes)`;
}
