import { BROWSER_GLOBALS, BROWSER_PREFIX } from "../../values/browser-globals.ts";
import { remembered } from "../../values/groups.ts";
import { inertName } from "../../values/inert-mark.ts";
import type { ClockMaker } from "../clock.ts";
import type { Bundle, CodeReader } from "../code-reader.ts";
import { type InertListener, inert, withInertRest } from "../inert.ts";
import { bunModule } from "./bun.ts";
import { cryptoModule, webCrypto } from "./crypto.ts";
import { dotenvConfig } from "./dotenv.ts";
import { type CredentialForm, isCredentialText, SandboxEnvironment } from "./environment.ts";
import { fsModule, fsPromisesModule } from "./fs.ts";
import { System } from "./os.ts";
import { namesOfFile, pathModule, urlModule } from "./paths.ts";
import { processModule } from "./process.ts";
import { ProjectFiles } from "./project-files.ts";
import { pureBuiltins } from "./pure-builtins.ts";
import type { PureModules } from "./pure-modules.ts";
import { eachTakingInert } from "./taking-inert.ts";

/** These reach outside, or would answer otherwise in a browser than under the command line. */
const INERT_GLOBALS = [
  ...["fetch", "WebSocket", "XMLHttpRequest", "EventSource", "Worker"],
  ...["MessageChannel", "BroadcastChannel", "CompressionStream", "DecompressionStream"],
];
/** A browser's worker has these, and Node 20 doesn't. Packages choose their ways by them. */
const ABSENT_GLOBALS = ["location", "navigator", "importScripts", "indexedDB", "caches"];

export interface PlatformParts {
  reader: CodeReader;
  pureModules: PureModules;
  makeClock: ClockMaker;
  credentialForm?: CredentialForm;
}

/** Node and Bun as one import sees them: what only computes, and true answers about the project and its computer. */
export class Platform {
  readonly root: string;
  readonly environment: SandboxEnvironment;
  readonly globals: Record<string, unknown>;
  private readonly system: System;
  private readonly makers: Record<string, () => object>;
  private readonly modules = new Map<string, object>();

  constructor(
    { root, code }: Bundle,
    { reader, pureModules, makeClock, credentialForm = "value" }: PlatformParts,
    private readonly listener: InertListener,
  ) {
    this.root = root;
    this.environment = new SandboxEnvironment(reader, listener, code, credentialForm);
    this.system = new System(reader);
    const { environment, system } = this;
    const env = environment.variables;
    const files = new ProjectFiles(root, reader, listener);
    const cwd = (): string => files.cwd;
    const clock = makeClock(listener.read);
    const crypto = webCrypto(clock.crypto, listener);
    const config = (options?: object): object => dotenvConfig(environment, files, options);

    function loadEnvFile(path?: unknown): void {
      const result = config({ path });
      if ("error" in result) throw result.error;
    }

    this.makers = {
      ...pureBuiltins(pureModules, listener),
      bun: () => ({ env, ...bunModule(files, pureModules, listener) }),
      crypto: () => cryptoModule(crypto, pureModules, listener),
      dotenv: () => ({
        ...eachTakingInert("dotenv", pureModules.load("dotenv"), listener),
        config,
        configDotenv: config,
      }),
      "dotenv/config": () => config({ path: env.DOTENV_CONFIG_PATH, override: env.DOTENV_CONFIG_OVERRIDE === "true" }),
      fs: () => fsModule(files, listener),
      "fs/promises": () => fsPromisesModule(files),
      os: () => system.module(),
      path: () => pathModule(cwd),
      "path/posix": () => pathModule(cwd),
      process: () => processModule({ files, env, system, loadEnvFile }, listener),
      url: () => urlModule(cwd),
    };
    this.globals = {
      ...Object.fromEntries(INERT_GLOBALS.map((name) => [name, inert(name, listener)])),
      ...Object.fromEntries(ABSENT_GLOBALS.map((name) => [name, undefined])),
      ...Object.fromEntries(BROWSER_GLOBALS.map((name) => [BROWSER_PREFIX + name, inert(name, listener)])),
      ...clock,
      crypto,
      process: withInertRest("process", this.module("process"), listener),
      Bun: withInertRest("Bun", this.module("bun"), listener),
      JSON: jsonTakingInert(listener),
    };
  }

  /** What there is of a built-in module, by its name without `node:`. */
  module(name: string): object {
    return Object.hasOwn(this.makers, name) ? remembered(this.modules, name, this.makers[name]) : {};
  }

  importMeta(file: string): object {
    const known = { ...namesOfFile(file), main: false, env: this.environment.variables };
    return withInertRest("import.meta", known, this.listener);
  }

  /** What the code was told of the user's environment and computer. It stays out of what is shared. */
  privateValues(): unknown[] {
    return [...this.environment.handedOver, ...this.system.personalFacts()];
  }
}

/** Outside a fold, where using an inert value is an error, what is parsed from one is inert too. */
function jsonTakingInert(listener: InertListener): JSON {
  function parse(text: unknown, reviver?: never): unknown {
    const isInert = typeof text === "function" ? inertName(text) !== undefined : isCredentialText(text);
    return isInert && !listener.isFolding() ? text : JSON.parse(text as string, reviver);
  }
  return Object.create(JSON, { parse: { value: parse, writable: true } });
}
