import type { AnyStateMachine } from "xstate";
import { isMachine } from "../chart/implementations.ts";
import { FoldbackError, messageOf } from "../error.ts";
import { defineFold, isFoldDefinition } from "../fold/define-fold.ts";
import { witness } from "../fold/witness.ts";
import type { Definition } from "../library/definitions.ts";
import { isJsonFile } from "../source/is-json-file.ts";
import { Locator } from "../source/locator.ts";
import { isPlain } from "../values/entries.ts";
import type { Bundle, Reads } from "./reads.ts";
import { BUNDLE_URL, type Evaluated, evaluate, importSubject } from "./sandbox/evaluate.ts";
import { replaceablePackage } from "./sandbox/packages.ts";
import type { SmithersWorkflow } from "./sandbox/smithers.ts";

/** What a replay of the file differs in from a real import, for the user to see. */
export interface Surroundings {
  xstate: Bundle["xstate"];
  env: string[];
  inertCalls: string[];
  missing: string[];
}

const MOST_BROKEN_PACKAGES = 12;

/** A workflow or machine file, imported in the sandbox. */
export class Workflow {
  readonly smithers: SmithersWorkflow | undefined;
  /** The machines that can be known without a render, the most deliberately offered first. */
  readonly definitions: Definition[];
  /** Those of them that a run without a `machine` of its own is folded by. */
  readonly defaults: Definition[];
  private located: Promise<Locator> | undefined;

  private constructor(
    readonly file: string,
    readonly evaluated: Evaluated,
    private readonly xstate: Bundle["xstate"],
    private readonly loadLocator: () => Promise<Locator>,
    smithers?: SmithersWorkflow,
  ) {
    const { workflows } = evaluated.standIn;
    const exported = evaluated.exports.default as Partial<SmithersWorkflow> | undefined;
    this.smithers = smithers ?? workflows.find(({ build }) => build === exported?.build) ?? workflows.at(-1);
    const tiers = findDefinitions(file, evaluated);
    this.definitions = tiers.flat();
    this.defaults = tiers.find((tier) => tier.length > 0) ?? [];
  }

  /** A package that throws during the import, usually for want of Node or of a key, is made inert for another try. */
  static async load(file: string, reads: Reads, without: string[] = []): Promise<Workflow> {
    if (witness.hangs.some(({ subject }) => subject === importSubject(file))) {
      throw new FoldbackError(
        "WORKFLOW_NEVER_ENDS",
        `Importing ${file} did not end, and was stopped. Look for a loop.`,
      );
    }
    const bundle = await reads.get("bundle", { file, without });
    try {
      const locator = async (): Promise<Locator> => new Locator(await reads.get("outline", { file, without }), file);
      return new Workflow(file, await evaluate(file, bundle, reads), bundle.xstate, locator);
    } catch (cause) {
      const frames = [...String((cause as Error)?.stack).matchAll(new RegExp(`${BUNDLE_URL}:(\\d+):(\\d+)`, "g"))];
      const positions = frames.map(([, line, column]) => [Number(line), Number(column)]);
      const origins = await reads.get("origins", { file, without, frames: positions });
      const ownAt = origins.findIndex((origin) => !origin.file.includes("node_modules/"));
      const own: (typeof origins)[number] | undefined = origins[ownAt];
      const below = own ? origins.slice(0, ownAt) : origins;
      const [broken] = below.flatMap((origin) => replaceablePackage(origin.file, without) ?? []);
      if (broken && without.length < MOST_BROKEN_PACKAGES) {
        return Workflow.load(file, reads, [...without, broken]);
      }
      const where = own ? `${own.file}:${own.line}` : file;
      const message = `${where}: ${isJsonFile(file) ? "" : "the import failed: "}${messageOf(cause)}`;
      throw new FoldbackError("WORKFLOW_IMPORT_FAILED", message, { ...own });
    }
  }

  /** The same file as each of the other Smithers workflows that its import built. */
  subflows(): Workflow[] {
    const others = this.evaluated.standIn.workflows.filter((other) => other !== this.smithers);
    return others.map((other) => new Workflow(this.file, this.evaluated, this.xstate, () => this.locator(), other));
  }

  locator(): Promise<Locator> {
    this.located ??= this.loadLocator();
    return this.located;
  }

  surroundings(): Surroundings {
    const { platform, inertCalls, missing } = this.evaluated;
    return { xstate: this.xstate, env: [...platform.env.keys()], inertCalls: [...inertCalls], missing: [...missing] };
  }
}

/** Machines with sources, then exported ones, then any other that the import built. Each comes once. */
function findDefinitions(file: string, { exports, definitions, standIn, built }: Evaluated): Definition[][] {
  const baseName = file.replace(/^.*\//, "").replace(/\..*$/, "");
  if (isJsonFile(file) && definitions) return [[definitions.readJsonDefinition(String(exports.default), baseName)]];
  const named = Object.entries(exports).flatMap(([key, value]): [string, unknown][] => {
    const name = key === "default" ? baseName : key;
    const members = Array.isArray(value) || isPlain(value) ? Object.entries(value) : [];
    return [[name, value], ...(isFoldDefinition(value) ? [] : members)];
  });
  const ids = new Set<string>();
  const taken: AnyStateMachine[] = [];

  function claim(definition: Definition, sameMachine: (other: AnyStateMachine) => boolean): Definition[] {
    if (taken.some(sameMachine)) return [];
    const wanted = definition.fold.id;
    let id = wanted;
    for (let n = 2; ids.has(id); n++) id = `${wanted}-${n}`;
    ids.add(id);
    taken.push(definition.fold.machine);
    return [{ ...definition, fold: { ...definition.fold, id } }];
  }
  const bare = (machine: AnyStateMachine, name: string): Definition => ({
    fold: defineFold(machine, { id: machine.config.id ?? name }),
    findings: [],
  });

  const folds = new Set([...named.map(([, value]) => value).filter(isFoldDefinition), ...standIn.folds]);
  const read = Object.entries(exports).map(([key, value]) =>
    definitions?.readDefinition(value, key === "default" ? baseName : key),
  );
  const sourced = [
    ...read.filter((found) => found !== undefined),
    ...[...folds].map((fold) => ({ fold, findings: [] })),
  ];
  return [
    sourced.flatMap((found) => claim(found, (other) => other === found.fold.machine && ids.has(found.fold.id))),
    named.flatMap(([name, value]) => (isMachine(value) ? claim(bare(value, name), (other) => other === value) : [])),
    // Of a machine and its `.provide()`, the later is the complete one.
    built
      .filter((machine) => built.findLast((other) => other.config === machine.config) === machine)
      .flatMap((machine) => claim(bare(machine, baseName), (other) => other.config === machine.config)),
  ];
}
