// The benchmark's machine: parallel, nested and guarded. Generated projects import this same file.

/** `width` adds that many keys to the context. */
export function pipeline({ assign, setup }, width = 0) {
  const count = (key) => assign({ [key]: ({ context }) => context[key] + 1 });
  return setup({
    guards: {
      passed: ({ event }) => event.score >= 3,
      hasBudget: ({ context }) => context.revisions % 7 < 6,
      overloaded: ({ context }) => context.load > 40,
    },
  }).createMachine({
    id: "pipeline",
    context: {
      revisions: 0,
      shipped: 0,
      load: 0,
      last: null,
      ...Object.fromEntries(Array.from({ length: width }, (_, index) => [`key${index}`, index])),
    },
    type: "parallel",
    states: {
      work: {
        initial: "open",
        states: {
          open: {
            initial: "drafting",
            on: { PAUSE: "paused" },
            states: {
              drafting: { on: { SCORED: [{ guard: "passed", target: "review" }, { actions: count("revisions") }] } },
              review: {
                on: {
                  REVISE: { guard: "hasBudget", target: "drafting", actions: count("revisions") },
                  SHIP: { target: "drafting", actions: [count("shipped"), assign({ last: ({ event }) => event.by })] },
                },
              },
              before: { type: "history" },
            },
          },
          paused: { on: { RESUME: "open.before" } },
        },
      },
      health: {
        initial: "calm",
        states: {
          calm: {
            always: { guard: "overloaded", target: "busy" },
            on: { SCORED: { actions: assign({ load: ({ context, event }) => context.load + event.score }) } },
          },
          busy: { on: { SHIP: { target: "calm", actions: assign({ load: 0 }) } } },
        },
      },
    },
  });
}

export function sourcesOf({ eventReceived, taskOutput }, z) {
  const command = z.object({ type: z.enum(["REVISE", "SHIP", "PAUSE", "RESUME"]), by: z.string() });
  return [
    taskOutput("score", {}, ({ score }) => ({ type: "SCORED", score })),
    eventReceived("command", command, {}, ({ type, by }) => ({ type, by })),
  ];
}
