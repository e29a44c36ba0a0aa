import { remembered } from "../../values/groups.ts";
import { type CodeReader, SYSTEM_FACTS, type SystemFact } from "../code-reader.ts";

/** What `node:os` says of the computer that the project is on. Each fact is asked for once. */
export class System {
  private readonly facts = new Map<SystemFact, unknown>();

  constructor(private readonly reader: CodeReader) {}

  fact(name: SystemFact): unknown {
    return structuredClone(remembered(this.facts, name, () => this.reader.system(name)));
  }

  /** What was handed over that tells whose computer it is. */
  personalFacts(): unknown[] {
    const user = this.facts.get("userInfo") as { username: string } | undefined;
    return [this.facts.get("hostname"), user?.username];
  }

  module(): object {
    const functions = SYSTEM_FACTS.map((name) => [name, () => this.fact(name)]);
    const EOL = this.fact("platform") === "win32" ? "\r\n" : "\n";
    return { ...Object.fromEntries(functions), EOL };
  }
}
