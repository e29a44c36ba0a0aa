import { type ReactElement, useMemo } from "react";
import type { Both, Side } from "../../../shared/analysis/compare/sides.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import type { Change } from "../../../shared/values/differences.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { ChangesTable } from "./changes-table.tsx";

interface ValuesPaneProps {
  views: Both<RunView>;
  machines: Both<string | null>;
  seqs: Both<number>;
  /** Undefined until the runs have been compared. */
  input: Change[] | undefined;
}

function describeSeqs({ a, b }: Both<number>): string {
  if (a !== b) return `rows ${a} and ${b}`;
  return a < 0 ? "the start" : `row ${a}`;
}

/** How context, payload and input differ between the two playheads. */
export function ValuesPane({ views, machines, seqs, input }: ValuesPaneProps): ReactElement {
  const momentOf = (side: Side) => ({ run: views[side].run.id, machine: machines[side], seq: seqs[side] });
  const detail = useMemo(() => [seqs.a, seqs.b, views], [seqs.a, seqs.b, views]);
  const { value: here } = useAnswer(JSON.stringify(machines), detail, async () => {
    const changes = await queries.compareAt({ a: momentOf("a"), b: momentOf("b") });
    return { seqs, ...changes };
  });
  // Without a machine there is no context, and two that are absent must not be called the same.
  const isMachineMissing = machines.a === null && machines.b === null;
  const areBothAtRows = here !== undefined && here.seqs.a >= 0 && here.seqs.b >= 0;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard.
    <section className="pane scroll" style={{ height: "100%" }} aria-label="Values" tabIndex={0}>
      {here && !isMachineMissing && (
        <ChangesTable title={`Context at ${describeSeqs(here.seqs)}`} changes={here.context} />
      )}
      {areBothAtRows && <ChangesTable title="Payload" changes={here.payload} />}
      {input && <ChangesTable title="Input" changes={input} />}
    </section>
  );
}
