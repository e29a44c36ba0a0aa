import type { AnyStateMachine } from "xstate";
import { defineFold, isFoldDefinition } from "../fold/define-fold.ts";
import { isMachine } from "../machine/xstate/implementations.ts";
import type { ImportedFile } from "../sandbox/sandbox.ts";
import { isPlain } from "../values/entries.ts";
import { isJsonFile } from "../values/is-json-file.ts";
import type { Definition, DefinitionReaders } from "./definition.ts";
import type { Runtime } from "./runtime.ts";

type Export = [name: string, value: unknown];

export function baseNameOf({ path }: Pick<ImportedFile, "path">): string {
  return path.replace(/^.*\//, "").replace(/\..*$/, "");
}

export function readersOf({ host }: ImportedFile): DefinitionReaders | undefined {
  return host.readers as DefinitionReaders | undefined;
}

/** The default export goes by the file's name. */
export function exportsOf(file: ImportedFile): Export[] {
  return Object.entries(file.host.exports).map(([name, value]) => [
    name === "default" ? baseNameOf(file) : name,
    value,
  ]);
}

/** The exports, each followed by its members if it is a list or a plain object. */
export function exportsAndMembersOf(file: ImportedFile): Export[] {
  return exportsOf(file).flatMap(([name, value]): Export[] => {
    const hasMembers = (Array.isArray(value) || isPlain(value)) && !isFoldDefinition(value);
    return [[name, value], ...(hasMembers ? Object.entries(value) : [])];
  });
}

export function withoutSources(machine: AnyStateMachine, name: string): Definition {
  return { fold: defineFold(machine, { id: machine.config.id ?? name }), findings: [] };
}

/** Gives the definition an id that is not among `ids`, and adds that to them. */
export function withFreeId(definition: Definition, ids: Set<string>): Definition {
  const wanted = definition.fold.id;
  let id = wanted;
  for (let copy = 2; ids.has(id); copy++) id = `${wanted}-${copy}`;
  ids.add(id);
  return { ...definition, fold: { ...definition.fold, id } };
}

/** Three tiers: machines with sources, exported ones, and any other that the import built. Each comes once. */
export function findDefinitions(file: ImportedFile, runtimes: Runtime[]): Definition[][] {
  const { exports, built } = file.host;
  const readers = readersOf(file);
  if (isJsonFile(file.path) && readers) {
    return [[readers.readJsonDefinition(String(exports.default), baseNameOf(file))]];
  }
  const ids = new Set<string>();
  const machines: AnyStateMachine[] = [];

  function add(tier: Definition[], definition: Definition): void {
    machines.push(definition.fold.machine);
    tier.push(withFreeId(definition, ids));
  }

  const declared: Definition[] = [];
  for (const definition of runtimes.flatMap((runtime) => runtime.declaredMachines?.(file) ?? [])) {
    const { id, machine } = definition.fold;
    if (!ids.has(id) || !machines.includes(machine)) add(declared, definition);
  }
  const exported: Definition[] = [];
  for (const [name, value] of exportsAndMembersOf(file)) {
    if (isMachine(value) && !machines.includes(value)) add(exported, withoutSources(value, name));
  }
  const others: Definition[] = [];
  for (const machine of built) {
    const sameConfig = (other: AnyStateMachine): boolean => other.config === machine.config;
    // Of a machine and its `.provide()`, the later is the complete one.
    const isLatest = built.findLast(sameConfig) === machine;
    if (isLatest && !machines.some(sameConfig)) add(others, withoutSources(machine, baseNameOf(file)));
  }
  return [declared, exported, others];
}
