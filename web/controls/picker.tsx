import { Command } from "cmdk";
import { type ReactElement, type ReactNode, useState } from "react";
import { plural } from "../../shared/values/preview.ts";
import { Dialog } from "./dialog.tsx";

export interface PickerItem {
  title: string;
  /** Also searched. */
  detail?: string;
  /** Searched, and not shown. */
  keyword?: string;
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
  const found = items
    .map((item, index) => ({ ...item, key: String(index) }))
    .filter((item) =>
      words.every((word) => [item.title, item.detail, item.keyword].join(" ").toLowerCase().includes(word)),
    );
  return (
    <Dialog title={title} bare onClose={onClose}>
      <Command className="picker" label={title} shouldFilter={false} loop>
        <Command.Input value={query} onValueChange={setQuery} placeholder={title} />
        <Command.List>
          <Command.Empty className="muted">Nothing matches.</Command.Empty>
          {found.slice(0, MOST_SHOWN).map((item) => (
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
        {found.length > MOST_SHOWN && (
          <p className="picker-rest muted" role="status">
            {plural(found.length - MOST_SHOWN, "more match", "more matches")}. Type more to narrow them.
          </p>
        )}
      </Command>
    </Dialog>
  );
}
