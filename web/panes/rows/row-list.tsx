import { type CSSProperties, memo, type ReactElement, useCallback, useMemo, useRef, useState } from "react";
import "./rows.css";
import type { RowLine } from "../../../shared/queries/views/row-line.ts";
import type { RunView } from "../../../shared/queries/views/run-view.ts";
import { FATE_NUMBERS, FATES, type Fate, PROBLEM_FATES } from "../../../shared/replay/fate.ts";
import { countUpTo } from "../../../shared/values/sorted.ts";
import { FATE_LOOKS, FateMark } from "../../controls/fate.tsx";
import { Notice } from "../../controls/notice.tsx";
import { VirtualList } from "../../controls/virtual-list.tsx";
import { useCommands } from "../../state/commands.ts";
import { shift } from "../../state/route.ts";
import { type RunSession, useMachine, useSession } from "../../state/run-session.ts";
import { useAnswer } from "../../state/use-answer.ts";
import { queries } from "../../state/worker/queries.ts";
import { useLines } from "./use-lines.ts";

function briefOf({ destination, brief }: RowLine): string {
  const move = destination === null ? "" : `→ ${destination}`;
  return [move, brief].filter(Boolean).join("   ");
}

const Line = memo(function Line({
  seq,
  line,
  current,
  tag,
}: {
  seq: number;
  line?: RowLine;
  current: boolean;
  tag: string;
}): ReactElement {
  return (
    <button
      type="button"
      className="row-line"
      aria-current={current || undefined}
      tabIndex={current ? 0 : -1}
      onClick={() => shift({ at: seq })}
    >
      <span className="muted">{seq}</span>
      <span className="muted">{line?.kind}</span>
      <span className="clip">{line?.name}</span>
      <span className="clip">{line?.events}</span>
      <span className={`row ${line?.fate ? FATE_LOOKS[line.fate].tone : ""}`}>
        {line?.fate && <FateMark fate={line.fate} />}
        {line?.fate}
      </span>
      <span className="clip muted row-brief" title={line && briefOf(line)}>
        {line && briefOf(line)}
      </span>
      <span className={`row-tag ${line?.breach ? "bad" : tag === "what-if" ? "second" : "muted"}`}>
        {line?.breach ?? tag}
      </span>
    </button>
  );
});

/** `matches` are the indexes of the rows to list; without it, all. */
function Lines({
  session,
  view,
  matches,
}: {
  session: RunSession;
  view: RunView;
  matches: Int32Array | undefined;
}): ReactElement {
  const machine = useSession(session, ({ moment }) => moment?.machine ?? null);
  const position = useSession(session, ({ moment }) => moment?.position ?? 0);
  const inherited = useSession(session, ({ history }) => history?.inherited);
  const [[from, to], setRange] = useState([0, 0]);
  const onRange = useCallback((first: number, end: number) => setRange([first, end]), []);
  const indexAt = useCallback((place: number) => (matches ? matches[place] : place), [matches]);
  const count = matches?.length ?? view.seqs.length;
  const indexes = useMemo(
    () => Array.from({ length: Math.max(0, Math.min(to, count) - from) }, (_, k) => indexAt(from + k)),
    [from, to, count, indexAt],
  );
  const lines = useLines(session.run, machine, view, indexes);
  const tagOf = (seq: number): string => {
    if (view.hypothetical.includes(seq)) return "what-if";
    return inherited && seq <= inherited.upTo && !inherited.except.includes(seq) ? "inherited" : "";
  };
  const focus = Math.max(0, (matches ? countUpTo(matches, position - 1) : position) - 1);
  return (
    <VirtualList count={count} rowHeight={24} focus={focus} focusKey={`${focus} ${matches?.length}`} onRange={onRange}>
      {(first, end) =>
        Array.from({ length: end - first }, (_, k) => {
          const index = indexAt(first + k);
          const seq = view.seqs[index];
          return (
            <Line key={index} seq={seq} line={lines?.get(index)} current={index === position - 1} tag={tagOf(seq)} />
          );
        })
      }
    </VirtualList>
  );
}

export const RowList = memo(function RowList({ session, view }: { session: RunSession; view: RunView }): ReactElement {
  const machine = useMachine(session);
  const [text, setText] = useState("");
  const [fate, setFate] = useState("");
  const [source, setSource] = useState("");
  const search = useRef<HTMLInputElement>(null);
  useCommands(() => [{ title: "Search rows and payloads", keys: ["/"], run: () => search.current?.select() }]);
  const counts = useMemo(() => {
    const tally = new Uint32Array(256);
    for (const number of machine?.fates ?? []) tally[number]++;
    return tally;
  }, [machine]);
  const countOf = (fates: readonly Fate[]): number => fates.reduce((sum, each) => sum + counts[FATE_NUMBERS[each]], 0);
  const filters = text.trim() !== "" || fate !== "" || source !== "";
  const question = useMemo(() => {
    const fates = fate === "problems" ? [...PROBLEM_FATES] : FATES.filter((each) => each === fate);
    return { filter: { text, fates, group: source || null }, view };
  }, [text, fate, source, view]);
  const { value: matches } = useAnswer(filters ? `${session.run} ${machine?.id}` : null, question, () =>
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
          value={source}
          onChange={({ target }) => setSource(target.value)}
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
