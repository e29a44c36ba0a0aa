import { type ReactElement, useState } from "react";
import type { MachineView } from "../../../shared/queries/views/run-view.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { Dialog } from "../../controls/dialog.tsx";
import { Form } from "../../controls/form.tsx";
import { Link } from "../../controls/link.tsx";
import { runTitle } from "../../controls/run-status.tsx";
import { can } from "../../state/abilities.ts";
import { post, useProject } from "../../state/project.ts";
import { go, useChosenMachine } from "../../state/route.ts";
import { type RunSession, useSession } from "../../state/run-session.ts";
import { isSimulated } from "./branch.ts";

function describe(run: Run, parent: Run | undefined): [string, string] {
  if (isSimulated(run))
    return ["Simulation.", "Choose what happens next, at the bottom right. No action, actor or tool runs."];
  if (run.origin === "import" && run.hasStates) return ["Imported.", "Its states are the recorded ones."];
  if (run.origin === "import") return ["Imported.", "Its rows are folded by this project's code as it is today."];
  const from = parent ? ` from ${runTitle(parent)}` : "";
  const basis = run.hasStates
    ? "The actor that it changes is replayed, and the others are as recorded."
    : "Nothing ran, and the outputs that it kept are the recorded ones.";
  return ["Hypothetical.", `A what-if${from}: ${run.note ?? "edited"}. ${basis}`];
}

/** Says so where the run is shown under another id than the one that it was made with. */
function renamingOf(run: Run, machine: MachineView | undefined): string | null {
  if (!machine || run.hasStates || run.machine === null) return null;
  if ([machine.id, machine.chart.states[0].id].includes(run.machine)) return null;
  return `It was made with "${run.machine}", and the file's only machine is now "${machine.id}".`;
}

/** Marks a run that was made in Foldback as such, and lets the user rename or delete it. */
export function OwnRunStrip({ run, session }: { run: Run; session: RunSession }): ReactElement | null {
  const renaming = useSession(session, (state) => renamingOf(run, session.machineOf(state)));
  const parent = useProject(({ byId }) => byId.get(run.parent?.runId ?? ""));
  const chosen = useChosenMachine();
  const [asked, setAsked] = useState<"rename" | "delete">();
  const [label, setLabel] = useState(runName(run));
  if (!["what-if", "simulation", "import"].includes(run.origin)) return null;
  const [word, text] = describe(run, parent);
  const close = (): void => setAsked(undefined);
  async function remove(): Promise<void> {
    await post("remove", { runs: [run.id] });
    go(parent ? { screen: "run", run: parent.id } : { screen: "home" });
  }
  return (
    <div className="strip row" data-tone="second">
      <p className="grow">
        <b className="second">{word}</b> {text} {renaming}
      </p>
      {parent && (
        <Link className="button small" to={{ screen: "compare", a: parent.id, b: run.id, machine: chosen }}>
          Compare with parent
        </Link>
      )}
      {can.save &&
        (["rename", "delete"] as const).map((action) => (
          <button key={action} type="button" className="button small" onClick={() => setAsked(action)}>
            {action === "rename" ? "Rename" : "Delete"}
          </button>
        ))}
      {asked === "rename" && (
        <Dialog title="Rename" onClose={close}>
          <Form action="Save" onSubmit={() => post("rename", { run: run.id, label }).then(close)}>
            <input
              className="field"
              required
              aria-label="Name"
              value={label}
              onChange={({ target }) => setLabel(target.value)}
            />
          </Form>
        </Dialog>
      )}
      {asked === "delete" && (
        <Dialog title={`Delete ${runName(run)}?`} onClose={close}>
          <Form action="Delete for good" onSubmit={remove}>
            <p>
              Its rows are removed from Foldback's store. Branches made from it hold their own rows, and stay
              {parent && ` under ${runTitle(parent)}`}.
            </p>
          </Form>
        </Dialog>
      )}
    </div>
  );
}
