import { memo, type ReactElement } from "react";
import { inputPath } from "../../../shared/queries/views/actor-input.ts";
import type { RecordedMoment } from "../../../shared/queries/views/recorded-moment.ts";
import { type RunSession, useSession, useShownActor } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { ValueTree } from "../detail/value-tree.tsx";

/** A row may start any number of actors, and the others are a click away. */
const MOST_INPUTS = 4;

const ActorInput = memo(function ActorInput({
  session,
  actor,
}: {
  session: RunSession;
  actor: string;
}): ReactElement | null {
  const opened = useSession(session, (state) => state.opened);
  const isChild = useSession(session, ({ view }) => view?.system?.actors[0].address !== actor);
  const subject = isChild ? JSON.stringify([session.run, actor]) : null;
  const { value } = useAnswer(subject, opened, () => queries.actorInput({ run: session.run, actor, opened }));
  if (!value) return null;
  return <ValueTree title={`Input of ${actor}`} session={session} node={value} path={inputPath(actor)} seq={-1} />;
});

/** What was given to the actor on screen, to the row's receiver and to those that the row started. The root's is at the start. */
export function ActorInputs({
  session,
  recorded: { row },
}: {
  session: RunSession;
  recorded: RecordedMoment;
}): ReactElement {
  const started = row?.lives.filter(({ change }) => change === "started").map(({ actor }) => actor) ?? [];
  const actors = new Set([useShownActor(session), row?.actor, ...started].filter((actor) => actor !== undefined));
  return (
    <>
      {[...actors].slice(0, MOST_INPUTS).map((actor) => (
        <ActorInput key={actor} session={session} actor={actor} />
      ))}
    </>
  );
}
