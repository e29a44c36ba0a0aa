import { inProcess } from "./in-process.ts";
import { record } from "./record.ts";

export function send(actor, ...types) {
  for (const type of types) actor.send({ type });
}

/**
 * Records one live actor of `machine` while `drive` works it, and opens that as the run "run".
 * Its file now builds `today`, one machine or several. Other options go to `createActor`.
 */
export async function recordedWith(
  machine,
  drive,
  { today = machine, file = "workflow.tsx", status, ...options } = {},
) {
  const program = (createActor) => {
    const actor = createActor(machine, options);
    actor.subscribe({ error() {} });
    return drive(actor.start());
  };
  const [recorded] = await record(program, { sourceOf: () => ({ file }) });
  const run = { ...recorded, status: status ?? recorded.status };
  const define = (_packages, host) => {
    host.built.push(...[today].flat());
    return {};
  };
  return { ...inProcess(define, { run }), run };
}
