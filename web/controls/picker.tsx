import { Command } from "cmdk";
import { type ReactElement, type ReactNode, useState } from "react";
import { Dialog } from "./dialog.tsx";

export interface PickerItem {
  title: string;
  /** Also searched. */
  detail?: string;
  hint?: ReactNode;
  run(): void;
}

const MOST_SHOWN = 80;

/** Choose one of many by typing. */
export function Picker({
  title,
  items,
  onClose,
}: {
  title: string;
  items: PickerItem[];
  onClose(): void;
}): ReactElement {
  const [query, setQuery] = useState("");
  const words = query.toLowerCase().split(/\s+/);
  const shown = items
    .map((item, index) => ({ ...item, key: String(index) }))
    .filter((item) => words.every((word) => `${item.title} ${item.detail ?? ""}`.toLowerCase().includes(word)))
    .slice(0, MOST_SHOWN);
  return (
    <Dialog title={title} bare onClose={onClose}>
      <Command className="picker" label={title} shouldFilter={false} loop>
        <Command.Input value={query} onValueChange={setQuery} placeholder={title} />
        <Command.List>
          <Command.Empty className="muted">Nothing matches.</Command.Empty>
          {shown.map((item) => (
            <Command.Item
              key={item.key}
              value={item.key}
              className="row"
              onSelect={() => {
                onClose();
                item.run();
              }}
            >
              <span className="clip">{item.title}</span>
              <span className="grow clip muted">{item.detail}</span>
              {item.hint}
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
