import { type ReactElement, type ReactNode, useContext, useMemo } from "react";
import { Links } from "../../controls/sentence.tsx";
import { jump } from "../../state/route.ts";
import { type RunSession, useShownActor } from "../../state/run-session.ts";

/** Shows that actor, and keeps it on screen. */
export function ActorButton({ address, children }: { address: string; children?: ReactNode }): ReactElement {
  return (
    <button type="button" className="link" title={`Show ${address}`} onClick={() => jump({ machine: address })}>
      {children ?? <code>{address}</code>}
    </button>
  );
}

interface AboutActorProps {
  session: RunSession;
  address: string | null | undefined;
  children: ReactNode;
}

/** For sentences about one machine, whose states lead to its chart while another's is on screen. */
export function AboutActor({ session, address, children }: AboutActorProps): ReactElement {
  const outer = useContext(Links);
  const other = useShownActor(session) === address ? undefined : address;
  const links = useMemo(() => (other ? { ...outer, toState: () => jump({ machine: other }) } : outer), [outer, other]);
  return <Links value={links}>{children}</Links>;
}
