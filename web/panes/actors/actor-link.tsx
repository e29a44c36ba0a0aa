import { memo, type ReactElement, type ReactNode } from "react";
import { jump } from "../../state/route.ts";

/** Shows that actor, and keeps it on screen. */
export const ActorButton = memo(function ActorButton({
  address,
  children,
}: {
  address: string;
  children?: ReactNode;
}): ReactElement {
  return (
    <button type="button" className="link" title={`Show ${address}`} onClick={() => jump({ machine: address })}>
      {children ?? <code>{address}</code>}
    </button>
  );
});
