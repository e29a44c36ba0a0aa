import { Command } from "cmdk";
import { type ReactElement, useMemo, useState } from "react";
import { type Chart, stateName } from "../../../shared/machine/chart.ts";
import type { ChartTarget } from "./outline.ts";
import "./search.css";

interface SearchEntry {
  target: ChartTarget;
  name: string;
  context: string;
  /** Its full name and its short one, in lower case. */
  names: string[];
  /** All that a word may be found in, in lower case. */
  text: string;
}

const MOST_RESULTS = 50;

function entriesOf({ states, transitions }: Chart): SearchEntry[] {
  const names = new Map(states.map((state) => [state.id, stateName(state)]));
  const entry = (target: ChartTarget, name: string, context: string, key: string, more: unknown[]): SearchEntry => {
    const text = [name, context, ...more].join(" ").toLowerCase();
    return { target, name, context, names: [name.toLowerCase(), key.toLowerCase()], text };
  };
  return [
    ...states.map((state) => {
      const { id, key, taskId, tool, description, tags } = state;
      return entry({ kind: "state", id }, stateName(state), taskId?.text ?? tool ?? "", key, [
        id,
        description,
        ...tags,
      ]);
    }),
    ...transitions.map(({ id, label, guard, source }) => {
      const name = guard ? `${label} [${guard.label}]` : label;
      return entry({ kind: "transition", id }, name, `from ${names.get(source)}`, label, []);
    }),
  ];
}

function matches(entries: SearchEntry[], query: string): SearchEntry[] {
  const phrase = query.trim().toLowerCase();
  const words = phrase.split(/\s+/);
  function rank({ names }: SearchEntry): number {
    if (names.includes(phrase)) return 0;
    return names[0].includes(phrase) ? 1 : 2;
  }
  return entries.filter(({ text }) => words.every((word) => text.includes(word))).sort((a, b) => rank(a) - rank(b));
}

interface SearchProps {
  chart: Chart;
  onPick(target: ChartTarget): void;
  onClose(): void;
}

/** Finds states and transitions, hidden ones too. */
export function ChartSearch({ chart, onPick, onClose }: SearchProps): ReactElement {
  const [query, setQuery] = useState("");
  const entries = useMemo(() => entriesOf(chart), [chart]);
  const found = useMemo(() => matches(entries, query), [entries, query]);
  return (
    <Command
      className="chart-search"
      label="Find a state or event"
      shouldFilter={false}
      onKeyDown={(event) => {
        event.stopPropagation();
        if (event.key === "Escape") onClose();
      }}
    >
      <Command.Input autoFocus placeholder="Find a state or event" value={query} onValueChange={setQuery} />
      <Command.List label="Matches" hidden={found.length === 0}>
        {found.slice(0, MOST_RESULTS).map(({ target, name, context }, at) => (
          <Command.Item key={target.kind + target.id} value={`${at} ${query}`} onSelect={() => onPick(target)}>
            <span data-kind={target.kind}>{name}</span>
            <small>{context}</small>
          </Command.Item>
        ))}
      </Command.List>
      {found.length === 0 && <p role="status">No state or event matches.</p>}
      {found.length > MOST_RESULTS && <p>{found.length - MOST_RESULTS} more. Type more to narrow them.</p>}
    </Command>
  );
}
