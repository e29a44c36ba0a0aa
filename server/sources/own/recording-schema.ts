import * as z from "zod/mini";
import type { Chart } from "../../../shared/machine/chart.ts";
import type { RecordingMessage } from "../../../shared/machine/recording.ts";
import { LIMITS } from "../../../shared/values/limits.ts";
import { leavesProject } from "./leaves-project.ts";

// For what comes from outside: a page's messages, and an imported file. `foldback/store` does without it.

const TEXT = z.string();
const TEXTS = z.array(TEXT);
const MAYBE_TEXT = z.nullable(TEXT);
const COUNT = z.int().check(z.gte(0));
const SEQ = z.int().check(z.gte(-1), z.lte(2 ** 31));
const KEPT = z.optional(z.unknown());

const ACTIONS = z.array(
  z.looseObject({ label: TEXT, builtin: MAYBE_TEXT, named: z.boolean(), implemented: z.boolean(), code: TEXTS }),
);

const STATE = z.looseObject({
  id: TEXT,
  key: TEXT,
  path: TEXTS,
  parent: MAYBE_TEXT,
  children: TEXTS,
  type: z.enum(["atomic", "compound", "parallel", "final", "history"]),
  history: z.nullable(z.enum(["shallow", "deep"])),
  initial: TEXTS,
  description: MAYBE_TEXT,
  tags: TEXTS,
  taskId: z.nullable(z.looseObject({ derived: z.boolean(), text: TEXT })),
  pausesForAi: z.boolean(),
  tool: MAYBE_TEXT,
  entry: ACTIONS,
  exit: ACTIONS,
  initialActions: ACTIONS,
  invokes: z.array(z.looseObject({ id: TEXT, src: TEXT, name: TEXT, child: MAYBE_TEXT })),
});

const TRANSITION = z.looseObject({
  id: TEXT,
  source: TEXT,
  targets: TEXTS,
  kind: z.enum(["event", "always", "done", "after", "resolved", "rejected"]),
  event: TEXT,
  label: TEXT,
  branch: COUNT,
  branches: COUNT,
  guard: z.nullable(z.looseObject({ label: TEXT, withoutParams: TEXT, name: TEXT, missing: TEXTS })),
  actions: ACTIONS,
  reenter: z.boolean(),
  description: MAYBE_TEXT,
});

/** Each state comes after its parent and before its children, and transitions name no others. */
function isTree({ states, transitions }: Chart): boolean {
  const order = new Map(states.map(({ id }, index) => [id, index]));
  // XState lets two states share an id.
  const first = new Map(states.map(({ id }, index) => [id, index] as const).reverse());
  const isKnown = (id: string): boolean => order.has(id);
  const isPlaced = states.every(({ parent, children }, index) => {
    const hasParent = parent === null ? index === 0 : (first.get(parent) ?? index) < index;
    return hasParent && children.every((child) => (order.get(child) ?? index) > index);
  });
  return isPlaced && transitions.every(({ source, targets }) => isKnown(source) && targets.every(isKnown));
}

/** Charts are stored, so a field that `Chart` gains must be optional. */
const CHART: z.ZodMiniType<Chart> = z
  .looseObject({
    states: z.array(STATE).check(z.minLength(1), z.maxLength(LIMITS.statesPerMachine)),
    transitions: z.array(TRANSITION),
    spawnable: TEXTS,
  })
  .check(z.refine(isTree, "a chart's states must form a tree, and its transitions must join them"));

const PATH = z.array(z.union([TEXT, COUNT]));

const PATCH_STEP = z.union([
  z.tuple([PATH, COUNT, COUNT, z.union([TEXT, z.array(z.unknown())])]),
  z.tuple([PATH, COUNT, TEXTS]),
  z.tuple([PATH, KEPT]),
]);

export const PATCH = z.array(PATCH_STEP);

const STATE_CHANGE = z.looseObject({
  value: z.optional(z.union([TEXT, z.record(TEXT, z.unknown())])),
  status: z.optional(z.enum(["active", "done", "error", "stopped"])),
  history: z.optional(z.record(TEXT, TEXTS)),
  context: z.optional(PATCH),
  result: KEPT,
});

const STEP = {
  microsteps: z.optional(z.array(z.looseObject({ transitions: TEXTS, entered: TEXTS }))),
  actions: z.optional(TEXTS),
};

/** A file outside the project is never loaded, so such a source is left out. */
const SOURCE = z.pipe(
  z.optional(z.looseObject({ file: TEXT, line: z.optional(COUNT) })),
  z.transform((source) => (source && leavesProject(source.file) ? undefined : source)),
);

const NOTES = z.array(
  z.discriminatedUnion("kind", [
    z.looseObject({
      kind: z.literal("machine"),
      hash: TEXT,
      id: TEXT,
      chart: CHART,
      source: z.optional(SOURCE),
      provided: z.optional(z.looseObject({ guards: TEXTS, actions: TEXTS })),
    }),
    z.looseObject({
      kind: z.literal("start"),
      actor: TEXT,
      parent: MAYBE_TEXT,
      id: TEXT,
      systemId: z.optional(TEXT),
      logic: z.enum(["machine", "promise", "callback", "observable", "transition", "other"]),
      src: z.optional(TEXT),
      machine: z.optional(TEXT),
      input: KEPT,
      restored: z.optional(z.literal(true)),
      state: STATE_CHANGE,
      ...STEP,
    }),
    z.looseObject({ kind: z.literal("state"), actor: TEXT, state: STATE_CHANGE }),
    z.looseObject({
      kind: z.literal("timer"),
      actor: TEXT,
      id: TEXT,
      set: z.optional(z.looseObject({ event: TEXT, ms: z.number() })),
    }),
    z.looseObject({ kind: z.literal("gap"), rows: COUNT }),
  ]),
);

export const ROW_RECORD = z.looseObject({
  cause: z.optional(SEQ),
  timer: z.optional(TEXT),
  before: z.optional(NOTES),
  ...STEP,
  state: z.optional(STATE_CHANGE),
  during: z.optional(NOTES),
});

export const RECORDING = z.looseObject({ opening: NOTES, closing: NOTES, replayed: z.optional(z.record(TEXT, SEQ)) });

const ENVELOPE = { run: TEXT.check(z.regex(/^[\w-]{1,100}$/)), at: COUNT };

export const RECORDING_MESSAGE = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("open"), ...ENVELOPE, label: MAYBE_TEXT, opening: NOTES }),
  z.object({
    kind: z.literal("row"),
    ...ENVELOPE,
    seq: SEQ.check(z.gte(0)),
    actor: TEXT,
    sender: z.optional(TEXT),
    type: TEXT,
    payload: z.nonoptional(z.unknown()),
    record: ROW_RECORD,
  }),
  z.object({
    kind: z.literal("status"),
    ...ENVELOPE,
    status: z.enum(["running", "finished", "failed", "stopped", "ended"]),
    after: z.optional(SEQ),
    closing: NOTES,
  }),
]) as unknown as z.ZodMiniType<RecordingMessage>;
