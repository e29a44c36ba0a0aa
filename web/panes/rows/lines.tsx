import type { ReactElement } from "react";
import { WindowedList } from "../../controls/virtual-list.tsx";
import { Line } from "./line.tsx";
import { type ListedRowsProps, useListedRows } from "./use-listed-rows.ts";

export function Lines(props: ListedRowsProps): ReactElement {
  const { list, indexes, rowAt } = useListedRows(props, 24);
  const { system } = props.view;
  return (
    <WindowedList list={list}>
      {indexes.map((index) => {
        const sender = system && (system.actors[system.senders[index]]?.name ?? "outside");
        const route = system && `${sender} → ${system.actors[system.receivers[index]]?.name}`;
        return <Line key={index} {...rowAt(index)} route={route} />;
      })}
    </WindowedList>
  );
}
