/** @jsxImportSource smithers-orchestrator */
// Loops in a row, side by side, nested and without an id. The machine's input is the rounds that the render was given.
import { appendFileSync } from "node:fs";
import { createSmithers, WaitForEvent } from "smithers-orchestrator";
import { taskOutput, useSmithersMachine } from "smithers-orchestrator/xstate";
import { assign, createMachine } from "xstate";
import { z } from "zod";

const { Workflow, Task, Sequence, Parallel, Loop, smithers, outputs, useCtx } = createSmithers({
  input: z.object({ shape: z.string() }),
  step: z.object({ round: z.number() }),
  answer: z.object({ ok: z.boolean() }),
});

const counter = createMachine({
  id: "counter",
  context: ({ input }: any) => ({ ...input, steps: 0 }),
  on: { STEP: { actions: assign({ steps: ({ context }: any) => context.steps + 1 }) } },
});

const NAMED = ["first", "second", "left", "right", "outer", "inner", "asks"];
const rounds = (count: number) => ({ until: false, maxIterations: count, onMaxReached: "return-last" as const });

function Rounds() {
  const ctx = useCtx();
  const given = ctx.iterations ?? {};
  const loops = Object.fromEntries(NAMED.filter((id) => id in given).map((id) => [id, given[id]]));
  const state = useSmithersMachine(counter, {
    id: "counter",
    input: { iteration: ctx.iteration, loops, cells: ctx.iterationCount(outputs.step, "cell") },
    events: [taskOutput(outputs.step, {}, () => ({ type: "STEP" }))],
  });
  if (process.env.RENDER_LOG) {
    const rows = [...ctx.outputRows(outputs.step), ...ctx.outputRows(outputs.answer), ...ctx.signalRows("answer"), ...ctx.signalRows("note")];
    const seqs = rows.map(({ seq }) => seq).sort((a, b) => a - b);
    appendFileSync(process.env.RENDER_LOG, `${JSON.stringify({ run: ctx.runId, seqs, context: state.context })}\n`);
  }
  const step = (id: string) => <Task id={id} output={outputs.step}>{{ round: 0 }}</Task>;
  const shapes = {
    "in-a-row": (
      <Sequence>
        <Loop id="first" {...rounds(3)}>{step("draft")}</Loop>
        {step("between")}
        <Loop id="second" until={state.context.steps >= 8} maxIterations={5}>
          <Sequence>{step("review")}{step("amend")}</Sequence>
        </Loop>
        {step("after")}
      </Sequence>
    ),
    "side-by-side": (
      <Parallel maxConcurrency={1}>
        <Loop id="left" {...rounds(2)}>{step("west")}</Loop>
        <Loop id="right" {...rounds(4)}>{step(`east-${given.right ?? 0}`)}</Loop>
      </Parallel>
    ),
    nested: (
      <Loop id="outer" {...rounds(2)}>
        <Sequence>
          {step("head")}
          <Loop id="inner" {...rounds(3)}>{step("cell")}</Loop>
        </Sequence>
      </Loop>
    ),
    unnamed: (
      <Sequence>
        <Loop {...rounds(2)}>
          <Sequence><Loop {...rounds(2)}>{step("cell")}</Loop>{step("foot")}</Sequence>
        </Loop>
        <Loop {...rounds(2)}>{step("tail")}</Loop>
      </Sequence>
    ),
    parked: (
      <Loop id="asks" {...rounds(4)}>
        <Sequence>
          <WaitForEvent id="wait" event="answer" output={outputs.answer} />
          {step("act")}
        </Sequence>
      </Loop>
    ),
  };
  return <Workflow name="rounds">{shapes[ctx.input.shape as keyof typeof shapes]}</Workflow>;
}

export default smithers(() => <Rounds />);
