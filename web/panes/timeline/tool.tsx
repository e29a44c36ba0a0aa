import type { LucideIcon } from "lucide-react";
import { memo, type ReactElement } from "react";

interface ToolProps {
  label: string;
  Icon: LucideIcon;
  /** Is given the label, so that one function serves all of a bar's tools and none is drawn again at a step. */
  act(label: string): void;
}

export const Tool = memo(function Tool({ label, Icon, act }: ToolProps): ReactElement {
  return (
    <button type="button" className="button icon" aria-label={label} title={label} onClick={() => act(label)}>
      <Icon size={15} />
    </button>
  );
});
