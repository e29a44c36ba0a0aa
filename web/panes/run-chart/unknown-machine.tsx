import type { ReactElement } from "react";
import { Notice } from "../../controls/notice.tsx";
import { jump } from "../../state/route.ts";

interface UnknownMachineProps {
  owner: "run" | "file";
  wanted: string | null | undefined;
  machines: { id: string }[];
}

/** Stands in place of a chart when the address names a machine that isn't there, and offers those that are. */
export function UnknownMachine({ owner, wanted, machines }: UnknownMachineProps): ReactElement {
  const buttons = machines.map(({ id }) => (
    <button key={id} type="button" className="button" onClick={() => jump({ machine: id })}>
      Show {id}
    </button>
  ));
  return (
    <Notice title={`This ${owner} has no machine "${wanted}"`} action={<div className="row wrap">{buttons}</div>} />
  );
}
