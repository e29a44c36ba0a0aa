import { type ReactElement, type ReactNode, useState } from "react";

interface CutListProps<Item> {
  items: readonly Item[];
  /** How many are shown at first, and how many more at each click. */
  step: number;
  children(item: Item): ReactNode;
}

/** The start of a list that may be long, with a count of the rest and a button for more of it. */
export function CutList<Item>({ items, step, children }: CutListProps<Item>): ReactElement {
  const [shown, setShown] = useState(step);
  const rest = items.length - shown;
  return (
    <>
      {items.slice(0, shown).map((item) => children(item))}
      {rest > 0 && (
        <button type="button" className="button small" onClick={() => setShown(shown + step)}>
          {rest > step ? `Show ${step} of ${rest.toLocaleString("en-US")} more` : `Show ${rest} more`}
        </button>
      )}
    </>
  );
}
