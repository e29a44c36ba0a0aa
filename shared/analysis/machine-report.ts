import type { Chart } from "../chart/chart.ts";
import { chartOf } from "../chart/chart-of.ts";
import { stateNodes } from "../chart/implementations.ts";
import { subjectOf, watched, witness } from "../fold/witness.ts";
import type { Definition } from "../library/definitions.ts";
import type { LintFinding, LocatedFinding } from "../lint/finding.ts";
import { lint } from "../lint/lint.ts";
import { lintMount, type MountFacts } from "../lint/mount-lint.ts";
import { discover } from "../replay/discovery.ts";
import type { Replay } from "../replay/replay.ts";
import type { Track } from "../replay/track.ts";
import type { Workflow } from "../replay/workflow.ts";
import { physicalName } from "../rows/row.ts";
import type { Locator } from "../source/locator.ts";
import { deepCopy } from "../values/copy.ts";
import { toJson } from "../values/json.ts";

export interface MachineReport {
  id: string;
  chart: Chart;
  findings: LocatedFinding[];
  /** How a simulation of it starts: as an actor, unless it is Solmyr's, and with a sample input if it reads one. */
  simulation: { actor: boolean; input: unknown };
}

export function definitionOf({ declaration: { id, machine, input, sources } }: Track): Definition {
  return { fold: { id, machine, input, events: sources }, findings: [] };
}

/** A machine with everything that the lint finds in it, in its renders and in the given runs. */
export function reportMachine(
  workflow: Workflow,
  definition: Definition,
  replays: Replay[],
  locator: Locator,
): MachineReport {
  const { id, machine, input } = definition.fold;
  const chart = chartOf(machine);
  const own = workflow.definitions.find(({ fold }) => fold.machine === machine) ?? definition;
  const mountFindings =
    workflow.smithers && definition.fold.events ? lintMount(id, chart, factsOf(workflow, definition, replays)) : [];
  const locate = (finding: LintFinding): LocatedFinding => ({
    ...finding,
    machine: id,
    ...(finding.place[0] === "events"
      ? locator.source(id, Number(finding.place[1]), definition.fold.events?.length)
      : locator.place(machine, finding.place)),
  });
  // What a run has shown says more than the same thing read off the code.
  const unseen = lint(id, machine).filter(
    ({ code, state }) => !mountFindings.some((seen) => seen.code === code && seen.state === state),
  );
  const all = [...own.findings, ...unseen, ...mountFindings].map(locate);
  const findings = ["error", "warning"].flatMap((severity) => all.filter((finding) => finding.severity === severity));
  const readsInput =
    typeof machine.config.context === "function" && /\binput\b/.test(String(machine.config.context)) && !own.moves;
  return { id, chart, findings, simulation: { actor: !own.moves, input: readsInput ? toJson(input ?? {}) : null } };
}

function factsOf(workflow: Workflow, { fold }: Definition, replays: Replay[]): MountFacts {
  const { schemas } = workflow.smithers as NonNullable<Workflow["smithers"]>;
  const { probes, partial } = discover(workflow);
  const taskIds = new Map(stateNodes(fold.machine.root).map((node) => [node.id, node.meta?.smithersTaskId]));
  const subject = subjectOf(workflow.file, fold.id, "task ids");
  const visits: MountFacts["visits"] = [];

  function visit(state: string, context: unknown, more: Omit<MountFacts["visits"][number], "state" | "taskId">): void {
    const taskId = taskIds.get(state);
    if (taskId === undefined || witness.hangs.some((hang) => hang.subject === subject)) return;
    try {
      const id = typeof taskId === "function" ? watched(subject, false, () => taskId(deepCopy(context))) : taskId;
      visits.push({ state, taskId: String(id), ...more });
    } catch {
      // Smithers never calls this function, so one that throws breaks nothing.
    }
  }

  const renders = probes.map(({ render }) => render);
  for (const replay of replays.filter(({ long }) => !long)) {
    const track = replay.tracks.get(fold.id);
    track?.scan(0, replay.rows.length, (position, { configuration, context }) => {
      const render = replay.renderAt(position);
      if (render) renders.push(render);
      const known = render && render.error === undefined && !render.opaque && render.machines.includes(fold.id);
      const rendered = known ? render.tasks.map(({ id }) => id) : null;
      const entered = new Set(track.outcomeAt(position).steps.flatMap((step) => step.entered));
      for (const state of configuration.active) {
        if (entered.has(state))
          visit(state, context, { run: replay.scope.runId, seq: replay.seqAt(position), rendered });
      }
    });
  }
  const seen = new Set(visits.map(({ state }) => state));
  for (const { machine, state, snapshot, render, readsRows } of probes) {
    if (machine !== fold.id || seen.has(state) || readsRows || render.opaque || render.error !== undefined) continue;
    if (render.tasks.length > 0)
      visit(state, snapshot.context, { run: null, seq: null, rendered: render.tasks.map(({ id }) => id) });
  }
  const tasks = new Map(renders.flatMap((render) => render.tasks.map((task) => [JSON.stringify(task), task] as const)));
  return {
    sources: (fold.events ?? []).map((source) => {
      if (source.kind === "eventReceived") return { kind: source.kind, table: null, target: source.signalName ?? "*" };
      const name = typeof source.output === "string" ? source.output : schemas.tableOf(source.output);
      const table = name !== undefined && schemas.schemaOf(name) ? physicalName(name) : null;
      return { kind: source.kind, table, target: name ?? "a schema", ...source.filter };
    }),
    tables: Object.keys(schemas.outputs),
    tasks: [...tasks.values()],
    opaque:
      partial ||
      renders.some(({ opaque }) => opaque) ||
      (replays.length === 0 && probes.some(({ readsRows }) => readsRows)),
    visits,
  };
}
