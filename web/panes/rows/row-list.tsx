import { type CSSProperties, memo, type ReactElement, useMemo, useRef, useState } from "react";
import { hasTasks, useTasks } from "../../state/run-tasks.ts";
import { TextMatches } from "../tasks/text-matches.tsx";
import { Lines } from "./lines.tsx";
import "./rows.css";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { FATE_NUMBERS, FATES, type Fate, NO_EFFECT_FATES } from "../../../shared/replay/fate.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";
import { Notice } from "../../controls/notice.tsx";
import { useCommands } from "../../state/commands.ts";
import { shift, useRoute } from "../../state/route.ts";
import { type RunSession, useSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { RowTabs } from "../sequence/row-tabs.tsx";
import { Sequence } from "../sequence/sequence.tsx";

export const RowList = memo(function RowList({ session, view }: { session: RunSession; view: RunView }): ReactElement {
  const { system } = view;
  // A recording's rows are each about their receiver, whichever actor is shown.
  const machine = useSession(session, (state) => (system ? view.machines[0] : session.machineOf(state)));
  const rowFates = (system ?? machine)?.fates;
  const showsSequence = useRoute(({ route }) => system !== null && "view" in route && route.view === "sequence");
  const pinned = useRoute(({ route }) => (system && "machine" in route ? route.machine : undefined));
  const [keepsToActor, setKeepsToActor] = useState(false);
  const actor = keepsToActor ? pinned : undefined;
  const [text, setText] = useState("");
  const [fate, setFate] = useState("");
  const [group, setGroup] = useState("");
  const search = useRef<HTMLInputElement>(null);
  useCommands(() => [{ title: "Search rows and payloads", keys: ["/"], run: () => search.current?.select() }]);
  const counts = useMemo(() => {
    const tally = new Uint32Array(256);
    for (const number of rowFates ?? []) tally[number]++;
    return tally;
  }, [rowFates]);
  const countOf = (fates: readonly Fate[]): number => fates.reduce((sum, each) => sum + counts[FATE_NUMBERS[each]], 0);
  const isFiltered = text.trim() !== "" || fate !== "" || group !== "" || actor !== undefined;
  const question = useMemo(() => {
    const fates = fate === "no effect" ? [...NO_EFFECT_FATES] : FATES.filter((each) => each === fate);
    return { filter: { text, fates, group: group || null, actor }, view };
  }, [text, fate, group, actor, view]);
  const { value: matches } = useAnswer(isFiltered ? `${session.run} ${machine?.id}` : null, question, () =>
    queries.search({ run: session.run, machine: machine?.id ?? null, filter: question.filter }),
  );
  const isOfWorkflow = useSession(session, hasTasks);
  const hasTexts = Boolean(useTasks(session).list) || view.run.hasFrames;
  const { value: texts = [] } = useAnswer(
    hasTexts && text.trim() !== "" ? session.run : null,
    question,
    () => queries.searchTasks({ run: session.run, text: text.trim() }),
    1,
  );
  const [prefersTexts, setPrefersTexts] = useState(false);
  const showsTexts = texts.length > 0 && (prefersTexts || matches?.length === 0);
  const Listing = showsSequence ? Sequence : Lines;
  const seqWidth = { "--seq-width": `${Math.max(2, String(view.seqs.at(-1)).length)}ch` } as CSSProperties;

  return (
    <section className="column pane" aria-label="Rows" data-plain={!rowFates || undefined} style={seqWidth}>
      <div className="rows-bar row">
        {system ? <RowTabs showsSequence={showsSequence} /> : <h2>Rows</h2>}
        <button type="button" className="button small" aria-pressed={fate === ""} onClick={() => setFate("")}>
          all {view.seqs.length.toLocaleString("en-US")}
        </button>
        {rowFates && (
          <>
            <button
              type="button"
              className="button small"
              aria-pressed={fate === "no effect"}
              onClick={() => setFate("no effect")}
            >
              had no effect {countOf(NO_EFFECT_FATES).toLocaleString("en-US")}
            </button>
            <select
              className="field small"
              aria-label="Filter by fate"
              value={fate === "no effect" ? "" : fate}
              onChange={({ target }) => setFate(target.value)}
            >
              <option value="">any fate</option>
              {FATES.map((each) => (
                <option key={each} value={each}>{`${each} (${countOf([each])})`}</option>
              ))}
            </select>
          </>
        )}
        <select
          className="field small"
          aria-label={system ? "Filter by event" : "Filter by source"}
          value={group}
          onChange={({ target }) => setGroup(target.value)}
        >
          <option value="">{system ? "any event" : "any source"}</option>
          {view.groups.map((each) => (
            <option key={each} value={each}>
              {system ? each.slice(each.indexOf(" ") + 1) : each}
            </option>
          ))}
          {view.groupCount > view.groups.length && (
            <option disabled>and {view.groupCount - view.groups.length} more: search for them</option>
          )}
        </select>
        {pinned !== undefined && (
          <button
            type="button"
            className="button small"
            aria-pressed={keepsToActor}
            title={`Only the rows that ${pinned} took or sent`}
            onClick={() => setKeepsToActor(!keepsToActor)}
          >
            this actor
          </button>
        )}
        {texts.length > 0 && (
          <button
            type="button"
            className="button small"
            aria-pressed={showsTexts}
            onClick={() => setPrefersTexts(!showsTexts)}
          >
            in prompts and answers {texts.length}
          </button>
        )}
        <input
          ref={search}
          className="field small"
          type="search"
          aria-label={isOfWorkflow ? "Search rows and payloads, prompts and answers" : "Search rows and payloads"}
          placeholder={isOfWorkflow ? "Search rows, prompts, answers  /" : "Search rows and payloads  /"}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={({ key, currentTarget }) => {
            if (key === "Escape") currentTarget.blur();
            if (key !== "Enter" || !matches?.length) return;
            const after = countUpTo(matches, (session.store.getState().moment?.position ?? 0) - 1);
            shift({ at: view.seqs[matches[after % matches.length]] });
          }}
        />
      </div>
      {showsTexts ? (
        <TextMatches session={session} matches={texts} />
      ) : view.seqs.length === 0 ? (
        <Notice title="No rows">Nothing has been written to this run.</Notice>
      ) : matches?.length === 0 ? (
        <Notice title="No row matches">Change the search or the filters.</Notice>
      ) : (
        <Listing session={session} view={view} machine={machine?.id ?? null} matches={matches} />
      )}
    </section>
  );
});
