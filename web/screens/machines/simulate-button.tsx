import { type ReactElement, useState } from "react";
import type { MachineReport } from "../../../shared/analysis/machine-report.ts";
import type { SimulationStart } from "../../../shared/analysis/next-rows/simulation-start.ts";
import { withAnswers } from "../../../shared/machine/guard-answers.ts";
import type { NewSimulation } from "../../../shared/queries/server-api.ts";
import { Dialog } from "../../controls/dialog.tsx";
import { Form } from "../../controls/form.tsx";
import { JsonField, parseJson } from "../../controls/json-field.tsx";
import { GuardQuestions } from "../../panes/what-if/guard-questions.tsx";
import { useOneAtATime } from "../../panes/what-if/use-one-at-a-time.ts";
import { useCommands } from "../../state/commands.ts";
import { post } from "../../state/project.ts";
import { go } from "../../state/route.ts";
import { queries } from "../../state/worker/queries.ts";

async function simulate(simulation: NewSimulation): Promise<void> {
  await queries.checkSimulation(simulation);
  go({ screen: "run", run: await post<string>("simulation", simulation) });
}

function StartForm({ file, machine, asked }: { file: string; machine: string; asked: SimulationStart }): ReactElement {
  const { holdsEvents, input } = asked;
  const [json, setJson] = useState(JSON.stringify(input ?? {}, null, 2));
  const [answers, setAnswers] = useState(asked.answers);
  const start = async (): Promise<void> =>
    simulate({ file, machine, holdsEvents, input: withAnswers(parseJson(json), answers) });
  return (
    <Form action="Start" onSubmit={start}>
      {input !== null && <JsonField label="Input" value={json} onChange={setJson} />}
      <GuardQuestions answers={answers} onChange={setAnswers} />
    </Form>
  );
}

/** Starts a run in our own store. It asks first where the start reads an input, or meets a guard without code. */
export function SimulateButton({ file, machine: { id } }: { file: string; machine: MachineReport }): ReactElement {
  const [asked, setAsked] = useState<SimulationStart>();
  const begin = useOneAtATime()(async () => {
    const start = await queries.simulationStart({ file, machine: id });
    if (start.input !== null || Object.keys(start.answers).length > 0) setAsked(start);
    else await simulate({ file, machine: id, holdsEvents: start.holdsEvents, input: {} });
  });
  useCommands(() => [{ title: "Simulate this machine", keys: ["s"], run: () => begin() }]);
  return (
    <>
      <button type="button" className="button" onClick={begin}>
        Simulate
      </button>
      {asked && (
        <Dialog title={`Simulate ${id}`} onClose={() => setAsked(undefined)}>
          <StartForm file={file} machine={id} asked={asked} />
        </Dialog>
      )}
    </>
  );
}
