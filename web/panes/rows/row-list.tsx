import { type CSSProperties, memo, type ReactElement, useMemo, useRef, useState } from "react";
import { Lines } from "./lines.tsx";
import "./rows.css";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { FATE_NUMBERS, FATES, type Fate, PROBLEM_FATES } from "../../../shared/replay/fate.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";
import { Notice } from "../../controls/notice.tsx";
import { useCommands } from "../../state/commands.ts";
import { shift } from "../../state/route.ts";
import { type RunSession, useMachine } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";

export const RowList = memo(function RowList({ session, view }: { session: RunSession; view: RunView }): ReactElement {
  const machine = useMachine(session);
  const [text, setText] = useState("");
  const [fate, setFate] = useState("");
  const [group, setGroup] = useState("");
  const search = useRef<HTMLInputElement>(null);
  useCommands(() => [{ title: "Search rows and payloads", keys: ["/"], run: () => search.current?.select() }]);
  const counts = useMemo(() => {
    const tally = new Uint32Array(256);
    for (const number of machine?.fates ?? []) tally[number]++;
    return tally;
  }, [machine]);
  const countOf = (fates: readonly Fate[]): number => fates.reduce((sum, each) => sum + counts[FATE_NUMBERS[each]], 0);
  const isFiltered = text.trim() !== "" || fate !== "" || group !== "";
  const question = useMemo(() => {
    const fates = fate === "problems" ? [...PROBLEM_FATES] : FATES.filter((each) => each === fate);
    return { filter: { text, fates, group: group || null }, view };
  }, [text, fate, group, view]);
  const { value: matches } = useAnswer(isFiltered ? `${session.run} ${machine?.id}` : null, question, () =>
    queries.search({ run: session.run, machine: machine?.id ?? null, filter: question.filter }),
  );
  const seqWidth = { "--seq-width": `${Math.max(2, String(view.seqs.at(-1)).length)}ch` } as CSSProperties;

  return (
    <section className="column pane" aria-label="Rows" style={seqWidth}>
      <div className="rows-bar row">
        <h2>Rows</h2>
        <button type="button" className="button small" aria-pressed={fate === ""} onClick={() => setFate("")}>
          all {view.seqs.length.toLocaleString("en-US")}
        </button>
        {machine && (
          <>
            <button
              type="button"
              className="button small"
              aria-pressed={fate === "problems"}
              onClick={() => setFate("problems")}
            >
              had no effect {countOf(PROBLEM_FATES).toLocaleString("en-US")}
            </button>
            <select
              className="field small"
              aria-label="Filter by fate"
              value={fate === "problems" ? "" : fate}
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
          aria-label="Filter by source"
          value={group}
          onChange={({ target }) => setGroup(target.value)}
        >
          <option value="">any source</option>
          {view.groups.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        <input
          ref={search}
          className="field small"
          type="search"
          aria-label="Search rows and payloads"
          placeholder="Search rows and payloads  /"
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
      {view.seqs.length === 0 ? (
        <Notice title="No rows">Nothing has been written to this run.</Notice>
      ) : matches?.length === 0 ? (
        <Notice title="No row matches">Change the search or the filters.</Notice>
      ) : (
        <Lines session={session} view={view} matches={matches} />
      )}
    </section>
  );
});
