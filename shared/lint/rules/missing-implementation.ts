import { stateName } from "../../machine/chart.ts";
import { statePlace } from "../../machine/config-path.ts";
import { isStandInName } from "../../machine/known-config.ts";
import { namesUsedBy } from "../../machine/xstate/builtins.ts";
import { resolve } from "../../machine/xstate/implementations.ts";
import { actionSites, describeSite } from "../action-sites.ts";
import type { LintFinding } from "../finding.ts";
import { warning } from "../report.ts";
import type { Subject, TreeState } from "../subject.ts";

const TABLES = {
  delays: { code: "DELAY_NOT_IMPLEMENTED", noun: "delay", outcome: "XState doesn't wait for it at all." },
  actors: { code: "ACTOR_NOT_IMPLEMENTED", noun: "actor", outcome: "it can't be started." },
};

/** A place where a state names a delay or an actor. */
interface NameUse extends Pick<LintFinding, "place"> {
  table: keyof typeof TABLES;
  name: unknown;
  transition?: string | null;
}

function nameUses(subject: Subject, state: TreeState): NameUse[] {
  const { after, invoke = [] } = state.node.config;
  const delays = Object.keys(after ?? {})
    .filter((name) => Number.isNaN(Number(name)))
    .map((name): NameUse => {
      const transition = state.transitions.find(({ event }) => event === `xstate.after.${name}.${state.id}`);
      return { table: "delays", name, transition: transition?.id, place: [...statePlace(state), "after", name] };
    });
  const actors = [invoke].flat().map(({ src }, index): NameUse => {
    return { table: "actors", name: src, place: [...statePlace(state), "invoke", index, "src"] };
  });
  const inActions = actionSites(state).flatMap((site): NameUse[] => {
    const { delay, actor } = namesUsedBy(resolve(subject.machine, "actions", site.reference).implementation);
    if (delay === undefined && actor === undefined) return [];
    const { transition, place } = describeSite(subject, state, site);
    return [{ table: actor === undefined ? "delays" : "actors", name: actor ?? delay, transition, place }];
  });
  return [...delays, ...actors, ...inActions];
}

/** Only a warning, since `provide()` may supply it where the machine is used. */
export function missingDelayOrActor(subject: Subject, state: TreeState): LintFinding[] {
  return nameUses(subject, state).flatMap(({ table, name, ...where }) => {
    if (typeof name !== "string" || isStandInName(name)) return [];
    if (subject.machine.implementations[table][name] !== undefined) return [];
    const { code, noun, outcome } = TABLES[table];
    return warning(subject.id, state, {
      code,
      message: `${stateName(state)} uses the ${noun} "${name}", which is not defined. Unless provide() supplies it, ${outcome}`,
      instead: `define it in setup({ ${table} }) or provide({ ${table} }).`,
      ...where,
    });
  });
}
