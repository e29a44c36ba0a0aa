import { type ReactElement, useState } from "react";
import { describeOrigin, runName, workflowName } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { CutList } from "../../controls/cut-list.tsx";
import { Link } from "../../controls/link.tsx";
import { Picker, type PickerItem } from "../../controls/picker.tsx";
import { useCommands } from "../../state/commands.ts";
import { useProject } from "../../state/project.ts";
import { go, type Route, useChosenMachine } from "../../state/route.ts";

const RELATIONS = ["parent", "branch", "sibling", "same workflow", ""] as const;

function relationOf(run: Run, other: Run): (typeof RELATIONS)[number] {
  if (run.parent?.runId === other.id) return "parent";
  if (other.parent?.runId === run.id) return "branch";
  if (run.parent && run.parent.runId === other.parent?.runId) return "sibling";
  return run.workflow === other.workflow ? "same workflow" : "";
}

/** The older of a parent and its branch is A. */
function comparison(run: Run, other: Run, machine: string | undefined): Route {
  const [a, b] = run.parent?.runId === other.id ? [other, run] : [run, other];
  return { screen: "compare", a: a.id, b: b.id, machine };
}

/** Every other run, the closest relatives first. */
function candidates(run: Run, machine: string | undefined): PickerItem[] {
  const others = (useProject.getState().listing?.runs ?? []).filter(({ id }) => id !== run.id);
  return others
    .map((other) => ({ other, relation: relationOf(run, other) }))
    .sort((a, b) => RELATIONS.indexOf(a.relation) - RELATIONS.indexOf(b.relation))
    .map(({ other, relation }) => ({
      title: runName(other),
      detail: [relation || workflowName(other), describeOrigin(other)].filter(Boolean).join(" · "),
      keyword: other.id,
      run: () => go(comparison(run, other, machine)),
    }));
}

export function CompareButton({ run }: { run: Run }): ReactElement {
  const [picking, setPicking] = useState(false);
  const machine = useChosenMachine();
  useCommands(() => [{ title: "Compare with another run", keys: ["c"], run: () => setPicking(true) }]);
  return (
    <>
      <button type="button" className="button" onClick={() => setPicking(true)}>
        Compare
      </button>
      {picking && (
        <Picker
          title={`Compare ${runName(run)} with…`}
          items={candidates(run, machine)}
          onClose={() => setPicking(false)}
        />
      )}
    </>
  );
}

const MOST_RELATIVES = 12;

/** The parent, branches and siblings, each one click from a comparison. */
export function Relatives({ run }: { run: Run }): ReactElement | null {
  const runs = useProject(({ listing }) => listing?.runs);
  const machine = useChosenMachine();
  const relatives = RELATIONS.slice(0, 3).flatMap((relation) =>
    (runs ?? [])
      .filter((other) => other.id !== run.id && relationOf(run, other) === relation)
      .map((other) => ({ other, relation })),
  );
  if (relatives.length === 0) return null;
  return (
    <nav className="strip row relatives" aria-label="Related runs">
      <span className="muted">{run.parent ? `${describeOrigin(run)} · compare with` : "Compare with"}</span>
      <CutList items={relatives} step={MOST_RELATIVES}>
        {({ other, relation }) => (
          <Link
            key={other.id}
            className="link"
            to={comparison(run, other, machine)}
            title={`Compare with this ${relation}`}
          >
            {relation === "parent" ? `parent ${runName(other)}` : runName(other)}
          </Link>
        )}
      </CutList>
    </nav>
  );
}
