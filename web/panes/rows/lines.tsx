import type { ReactElement } from "react";
import { VirtualList } from "../../controls/virtual-list.tsx";
import { Line } from "./line.tsx";
import { type ListedRowsProps, useListedRows } from "./use-listed-rows.ts";

export function Lines(props: ListedRowsProps): ReactElement {
  const { list, indexAt, rowAt } = useListedRows(props);
  const { system } = props.view;
  return (
    <VirtualList {...list} rowHeight={24}>
      {(first, end) =>
        Array.from({ length: end - first }, (_, offset) => {
          const index = indexAt(first + offset);
          const sender = system && (system.actors[system.senders[index]]?.name ?? "outside");
          const route = system && `${sender} → ${system.actors[system.receivers[index]]?.name}`;
          return <Line key={index} {...rowAt(index)} route={route} />;
        })
      }
    </VirtualList>
  );
}
