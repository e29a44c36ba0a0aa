// Makes the page's views fit to be shared: without code, and with their prose masked. Payloads and context are masked
// earlier, where they enter a view. Every field that can hold text needs a rule here, or this file doesn't compile.

import type { CheckResult } from "../../analysis/check/check-result.ts";
import type { Explanation } from "../../analysis/explain/explain.ts";
import type { GuardTrial, Verdict } from "../../analysis/explain/verdict.ts";
import type { Doubt, Doubts } from "../../analysis/uncertainty.ts";
import type { LocatedFinding } from "../../lint/finding.ts";
import type { Chart, ChartAction, ChartGuard, ChartState, ChartTransition } from "../../machine/chart.ts";
import type { CodeLocation } from "../../machine/locate/code-location.ts";
import type { ActorView, RecordedRow, RowCause, RowCheck, SharedChart, SystemView } from "../../replay/actor-system.ts";
import type { Awaited, Finding } from "../../replay/finding.ts";
import type { Suggestion } from "../../replay/suggestion.ts";
import type { RowKey } from "../../runs/row.ts";
import type { Run } from "../../runs/run.ts";
import type { Surroundings } from "../../sandbox/bundle-host.ts";
import type { Change } from "../../values/changes.ts";
import type { Path } from "../../values/entries.ts";
import type { Problem } from "../../values/error.ts";
import type { Sentence, Span } from "../../values/sentence.ts";
import type { ValueNode } from "../../values/tree.ts";
import type { FrameView, SomeTasks } from "../views/frame-views.ts";
import type { HistoryMark, HistoryView } from "../views/history-view.ts";
import type { Moment, StateView } from "../views/moment.ts";
import type { TaskView } from "../views/mounted-tasks.ts";
import type { RecordedMoment } from "../views/recorded-moment.ts";
import type { RowLine } from "../views/row-line.ts";
import type { MachineView, RunView } from "../views/run-view.ts";
import { type Censor, MASKED } from "./censor.ts";
import { each, fields, keep, type Rewrite } from "./rules.ts";

/** The context has no entry under a masked key, so the row that last changed it is not known. */
function withoutFalseBlame(node: ValueNode, isUnderMaskedKey = false): ValueNode {
  const isUnknown = isUnderMaskedKey || String(node.key).includes(MASKED) || String(node.key).includes("…");
  const children = node.children?.map((child) => withoutFalseBlame(child, isUnknown));
  return { ...node, children, setAt: isUnknown ? undefined : node.setAt };
}

/** A rule for each of a report's views. Without `keepsCommands` there are none, as one may carry a payload whole. */
export function shareable(censor: Censor, keepsCommands: boolean) {
  const text: Rewrite<string> = (written) => censor.text(written);
  const address: Rewrite<string> = (written) => censor.name(written);
  const command = (line: string): string | undefined => (keepsCommands ? text(line) : undefined);

  const span: Rewrite<Span> = (piece) => {
    if (typeof piece === "string") return text(piece);
    if ("code" in piece) return { code: text(piece.code) };
    if ("task" in piece) return { code: text(piece.text) };
    if ("state" in piece) return { ...piece, machine: piece.machine && address(piece.machine) };
    return "command" in piece ? { command: text(piece.command) } : piece;
  };
  const sentence: Rewrite<Sentence> = each(span);
  const suggestion = fields<Suggestion>({
    title: text,
    command,
    template: command,
    outcome: sentence,
    leadsTo: () => undefined,
  });
  const problem = fields<Problem>({ message: text, text: sentence });
  const noExcerpt = (): CodeLocation["excerpt"] => ({ firstLine: 0, lines: [] });
  const location = fields<CodeLocation>({ file: text, excerpt: noExcerpt });

  const actions = each(fields<ChartAction>({ label: keep, builtin: keep, code: () => [] }));
  const guard = ({ name, missing }: ChartGuard): ChartGuard => ({ label: name, withoutParams: name, name, missing });
  const chartState = fields<ChartState>({
    id: keep,
    key: keep,
    path: keep,
    parent: keep,
    children: keep,
    initial: keep,
    tags: keep,
    tool: keep,
    invokes: keep,
    description: text,
    taskId: (taskId) => ({ ...taskId, text: taskId.derived ? "from context" : text(taskId.text) }),
    entry: actions,
    exit: actions,
    initialActions: actions,
  });
  const transition = fields<ChartTransition>({
    id: keep,
    source: keep,
    targets: keep,
    event: keep,
    label: keep,
    guard,
    actions,
    description: text,
  });
  const chart = fields<Chart>({ states: each(chartState), transitions: each(transition), spawnable: keep });

  const doubt = ({ reasons, confirmed }: Doubt): Doubt => ({
    reasons: reasons.map(text),
    confirmed: Object.fromEntries(Object.entries(confirmed).map(([position, left]) => [position, left.map(text)])),
  });

  const run = fields<Run>({
    // All that the page needs of it is whether the run is orphaned.
    standing: ({ owner }) => ({
      owner: owner?.state === "gone" ? { state: "gone", pid: null, lastSeenAt: null } : null,
      renderedAt: null,
      tasks: [],
      passed: [],
    }),
    id: keep,
    status: keep,
    parent: keep,
    machine: keep,
    stamp: keep,
    label: text,
    workflow: text,
    note: text,
    error: problem,
  });
  const view = fields<RunView>({
    run,
    // Each is our word for a kind of row, a space, and the name that `rowKey` masks.
    groups: each((group) => group.replace(/(?<= ).*/s, text)),
    engine: keep,
    machines: each(fields<MachineView>({ id: address, chart, configurations: keep, visits: keep })),
    system: fields<SystemView>({
      actors: each(fields<ActorView>({ address, name: text, id: text, src: keep })),
      charts: each(fields<SharedChart>({ chart, configurations: keep })),
      gaps: keep,
    }),
    error: problem,
    surroundings: fields<Surroundings>({ xstate: keep, env: keep, inertCalls: each(text), missing: each(text) }),
    revision: keep,
  });

  const trial = fields<GuardTrial>({
    name: keep,
    transition: keep,
    code: () => null,
    location,
    reads: each(fields({ path: text, value: keep })),
  });
  const verdict = fields<Verdict>({
    event: text,
    headline: keep,
    text: sentence,
    brief: text,
    destination: keep,
    steps: each(fields({ transitions: keep, text: sentence })),
    guards: each(trial),
    location,
  });
  const unlessMasked = (keys: Path): Path | undefined =>
    keys.every((key) => typeof key === "number" || text(key) === key) ? keys : undefined;
  const explanation = fields<Explanation>({
    verdicts: each(verdict),
    changes: each(fields<Change>({ path: text, a: keep, b: keep, words: keep, keys: unlessMasked })),
    breach: fields({ text: sentence, location }),
  });

  const rowKey: Rewrite<RowKey> = (key) =>
    key.kind === "signal"
      ? { ...key, signalName: text(key.signalName), correlationId: key.correlationId && text(key.correlationId) }
      : { ...key, table: text(key.table), nodeId: text(key.nodeId) };
  const moment = fields<Moment>({
    run: keep,
    machine: keep,
    // The parser's own message quotes a few characters, which may be a part of a secret.
    row: fields({ key: rowKey, name: text, broken: () => "it can't be parsed" }),
    payload: keep,
    state: fields<StateView>({
      active: keep,
      status: keep,
      entered: keep,
      taken: keep,
      refused: keep,
      accepts: keep,
      context: withoutFalseBlame,
      output: keep,
    }),
    explanation,
    recorded: fields<RecordedMoment>({
      row: fields<RecordedRow>({
        actor: address,
        sender: address,
        causes: each(fields<RowCause>({ event: text, sender: address })),
        actions: keep,
        lives: each(fields({ actor: address })),
      }),
      actionLocations: each((place) => place && location(place)),
      check: fields<RowCheck>({ text: sentence, excuse: keep }),
    }),
    tasks: each(
      fields<TaskView>({ id: text, name: text, event: text, attempts: each(fields({ state: keep, error: problem })) }),
    ),
  });

  const someTasks = fields<SomeTasks>({ names: each(text) });

  return {
    view,
    moment,
    line: fields<RowLine>({
      destination: keep,
      state: keep,
      breach: keep,
      payload: keep,
      actor: address,
      sender: address,
      name: text,
      events: text,
      brief: text,
    }),
    history: fields<HistoryView>({
      frames: each(fields<FrameView>({ mounted: someTasks, kept: someTasks })),
      frameOfSeq: keep,
      marks: each(fields<HistoryMark>({ text })),
      inherited: keep,
    }),
    doubts: (doubts: Doubts): Doubts =>
      Object.fromEntries(Object.entries(doubts).map(([id, one]) => [address(id), doubt(one)])),
    check: fields<CheckResult>({
      run: keep,
      message: text,
      prompts: each(text),
      // An excerpt may hold a part of a secret, which no mask would know.
      promptChanges: () => [],
      resumeRefusal: keep,
      againstRecord: text,
      basis: keep,
      unseen: each(text),
    }),
    finding: fields<Finding>({
      machine: address,
      code: keep,
      text: sentence,
      message: text,
      caption: text,
      task: text,
      subflow: keep,
      suggestions: (all) => (keepsCommands ? all.map(suggestion) : undefined),
      caveat: () => undefined,
      awaits: each(fields<Awaited>({ event: keep, source: text, command, template: command })),
      location,
    }),
    lintFinding: fields<LocatedFinding>({
      code: keep,
      machine: keep,
      state: keep,
      transition: keep,
      cycle: keep,
      place: keep,
      message: text,
      instead: text,
      file: text,
      excerpt: noExcerpt,
    }),
  };
}
