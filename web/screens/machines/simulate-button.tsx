import { type ReactElement, useState } from "react";
import type { MachineReport } from "../../../shared/analysis/machine-report.ts";
import type { NewSimulation } from "../../../shared/queries/server-api.ts";
import { Dialog } from "../../controls/dialog.tsx";
import { Form } from "../../controls/form.tsx";
import { JsonField, parseJson } from "../../controls/json-field.tsx";
import { toastFailure } from "../../controls/toast.tsx";
import { useCommands } from "../../state/commands.ts";
import { post } from "../../state/project.ts";
import { go } from "../../state/route.ts";

/** Starts a run in our own store. It asks for an input only where the machine reads one. */
export function SimulateButton({
  file,
  machine: { id, simulation },
}: {
  file: string;
  machine: MachineReport;
}): ReactElement {
  const [json, setJson] = useState<string>();
  async function start(input: unknown): Promise<void> {
    const asked: NewSimulation = { file, machine: id, holdsEvents: simulation.holdsEvents, input };
    go({ screen: "run", run: await post<string>("simulation", asked) });
  }
  function begin(): void {
    if (simulation.input === null) start({}).catch(toastFailure);
    else setJson(JSON.stringify(simulation.input, null, 2));
  }
  useCommands(() => [{ title: "Simulate this machine", keys: ["s"], run: begin }]);
  return (
    <>
      <button type="button" className="button" onClick={begin}>
        Simulate
      </button>
      {json !== undefined && (
        <Dialog title={`Simulate ${id}`} onClose={() => setJson(undefined)}>
          <Form action="Start" onSubmit={async () => start(parseJson(json))}>
            <JsonField label="Input" value={json} onChange={setJson} />
          </Form>
        </Dialog>
      )}
    </>
  );
}
