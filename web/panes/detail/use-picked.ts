import { useCallback, useMemo, useState } from "react";
import type { ChartSelection } from "../../state/address.ts";
import { jump, type Route, useRoute } from "../../state/route.ts";
import type { ChartTarget } from "../chart/statechart.tsx";

/** What the user has picked on a chart: a state or an arrow, or a finding by its index. */
interface Picked {
  /** A new object at each pick, even of the same thing. */
  target: ChartTarget | null;
  finding: number | null;
}

/** `alongWith` changes more of the address, in the same step of the browser's history. */
type PickOnChart = (picked: Partial<Picked>, alongWith?: Partial<Route>) => void;

function targetOf({ state, transition }: ChartSelection): ChartTarget | null {
  if (state !== undefined) return { kind: "state", id: state };
  return transition === undefined ? null : { kind: "transition", id: transition };
}

/** A state or an arrow is kept in the address. A finding is forgotten when `chartKey` changes. */
export function usePicked(chartKey: string): Picked & { pick: PickOnChart } {
  const state = useRoute(({ route }) => ("state" in route ? route.state : undefined));
  const transition = useRoute(({ route }) => ("transition" in route ? route.transition : undefined));
  const [last, setLast] = useState<{ chartKey: string; finding: number | null }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: `last` changes at each pick.
  const target = useMemo(() => targetOf({ state, transition }), [state, transition, last]);
  const pick = useCallback<PickOnChart>(
    ({ target: next, finding = null }, alongWith) => {
      setLast({ chartKey, finding });
      jump({ ...alongWith, state: undefined, transition: undefined, ...(next && { [next.kind]: next.id }) });
    },
    [chartKey],
  );
  return { target, finding: !target && last?.chartKey === chartKey ? last.finding : null, pick };
}
