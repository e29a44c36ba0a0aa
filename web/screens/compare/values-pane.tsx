import { type ReactElement, useMemo } from "react";
import { type Both, SIDES, type Side } from "../../../shared/analysis/compare/sides.ts";
import type { ValueAddress } from "../../../shared/queries/page/row-queries.ts";
import type { ValueRoot } from "../../../shared/queries/views/moment.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import type { Change } from "../../../shared/values/changes.ts";
import { rowOrStart } from "../../../shared/values/sentence.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { ChangesTable } from "./changes-table.tsx";

interface ValuesPaneProps {
  views: Both<RunView>;
  machines: Both<string | null>;
  seqs: Both<number>;
  /** The side whose row faces none, so that there are no two payloads to compare. */
  loneSide: Side | undefined;
  /** Undefined until the runs have been compared. */
  input: Change[] | undefined;
}

function describeSeqs({ a, b }: Both<number>): string {
  if (a !== b) return `rows ${a} and ${b}`;
  return rowOrStart(a);
}

/** Where the runs have no machine in common, each shows its own first. */
function describeMachines({ a, b }: Both<string | null>): string {
  return a && b && a !== b ? ` of ${a} and ${b}` : "";
}

/** How context, payload and input differ between the two playheads. */
export function ValuesPane({ views, machines, seqs, loneSide, input }: ValuesPaneProps): ReactElement {
  const rootsOf = (root: ValueRoot, at: Both<number>): Both<ValueAddress> => ({
    a: { run: views.a.run.id, machine: machines.a, seq: at.a, path: [root] },
    b: { run: views.b.run.id, machine: machines.b, seq: at.b, path: [root] },
  });
  const detail = useMemo(() => [seqs.a, seqs.b, views], [seqs.a, seqs.b, views]);
  const { value: here } = useAnswer(JSON.stringify(machines), detail, async () => {
    const changes = await queries.compareAt(rootsOf("context", seqs));
    return { seqs, ...changes };
  });
  const withState = SIDES.filter((side) => here?.hasState[side]);
  const areBothAtRows = here !== undefined && here.seqs.a >= 0 && here.seqs.b >= 0;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard.
    <section className="pane scroll" style={{ height: "100%" }} aria-label="Values" tabIndex={0}>
      {here && withState.length > 0 && (
        <ChangesTable
          title={`Context${describeMachines(machines)} at ${describeSeqs(here.seqs)}`}
          changes={here.context}
          roots={rootsOf("context", here.seqs)}
          verdict={withState.length === 1 ? `only ${withState[0].toUpperCase()} has one` : undefined}
        />
      )}
      {here && (loneSide || areBothAtRows) && (
        <ChangesTable
          title="Payload"
          changes={loneSide ? [] : here.payload}
          roots={rootsOf("payload", here.seqs)}
          verdict={loneSide && `only ${loneSide.toUpperCase()} has a row here`}
        />
      )}
      {input && <ChangesTable title="Input" changes={input} roots={rootsOf("payload", { a: -1, b: -1 })} />}
    </section>
  );
}
