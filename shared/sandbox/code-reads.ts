// What an import and its later calls read of the project. While each read still gives the same answer, the code is
// the same, so whatever was computed with it still holds.
import { messageOf } from "../values/error.ts";
import { hashText } from "../values/hash.ts";
import type { BundleRequest, CodeReader, EnvValues, SystemFact } from "./code-reader.ts";
import type { SandboxEnvironment } from "./platform/environment.ts";

type CodeRead =
  | { of: "bundle"; request: BundleRequest }
  | { of: "file"; path: string; content: boolean }
  | { of: "envFile"; path: string }
  | { of: "system"; fact: SystemFact }
  /** Without `names`, it is the whole environment. */
  | { of: "env"; names?: string[] };

/** A read, with the hash of its answer. */
export type NotedRead = [CodeRead, number];

const hashOf = (answer: unknown): number => hashText(JSON.stringify(answer) ?? "");

function valuesOf(env: EnvValues, names = Object.keys(env).sort()): unknown {
  return names.map((name) => (Object.hasOwn(env, name) ? [name, env[name]] : name));
}

async function readAgain(reader: CodeReader, read: CodeRead): Promise<unknown> {
  switch (read.of) {
    case "bundle":
      return reader.edition(read.request).catch(messageOf);
    case "file":
      return reader.file(read.path, read.content);
    case "envFile":
      return reader.envFile(read.path);
    case "system":
      return reader.system(read.fact);
    case "env":
      return valuesOf(reader.env(), read.names);
  }
}

export async function stillHold(reader: CodeReader, reads: NotedRead[]): Promise<boolean> {
  for (const [read, hash] of reads) {
    if (hashOf(await readAgain(reader, read)) !== hash) return false;
  }
  return true;
}

export class CodeReads {
  /** Of each try at the import. */
  readonly environments: SandboxEnvironment[] = [];
  /** As JSON. A read that gave two answers is here twice, and so never holds again. */
  private readonly noted = new Set<string>();
  private readonly envs: EnvValues[] = [];

  /** A reader that notes its reads here. */
  through(reader: CodeReader): CodeReader {
    return {
      ...reader,
      bundle: async (request) => {
        const bundle = reader.bundle(request);
        this.note({ of: "bundle", request }, await bundle.then(({ edition }) => edition, messageOf));
        return bundle;
      },
      file: (path, content) => this.note({ of: "file", path, content }, reader.file(path, content)),
      envFile: (path) => this.note({ of: "envFile", path }, reader.envFile(path)),
      system: (fact) => this.note({ of: "system", fact }, reader.system(fact)),
      env: () => {
        const env = reader.env();
        this.envs.push(env);
        return env;
      },
    };
  }

  /** The reads so far. */
  list(): NotedRead[] {
    const wasListed = this.environments.some((each) => each.wasListed);
    const names = wasListed ? undefined : [...new Set(this.environments.flatMap((each) => [...each.namesRead]))];
    const ofEnv = this.envs.map((env): NotedRead => [{ of: "env", names }, hashOf(valuesOf(env, names))]);
    return [...Array.from(this.noted, (text) => JSON.parse(text)), ...ofEnv];
  }

  private note<Answer>(read: CodeRead, answer: Answer): Answer {
    this.noted.add(JSON.stringify([read, hashOf(answer)] satisfies NotedRead));
    return answer;
  }
}
