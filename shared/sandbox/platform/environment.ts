import type { Container } from "../../values/entries.ts";
import { remembered } from "../../values/groups.ts";
import { INERT_CLOSE, INERT_OPEN, inertName } from "../../values/inert-mark.ts";
import type { CodeReader, EnvValues } from "../code-reader.ts";
import { type InertListener, inert } from "../inert.ts";

/** A withheld credential is an inert value, or for code that insists on a string, the text of one. */
export type CredentialForm = "value" | "text";

/** The scheme lets the text pass for a URL. */
const CREDENTIAL_TEXT_START = `withheld:${INERT_OPEN}`;

export function isCredentialText(value: unknown): boolean {
  return typeof value === "string" && value.startsWith(CREDENTIAL_TEXT_START);
}

/** `process.env`, and what one import has read of it. */
export class SandboxEnvironment {
  /** The values that the code was given. */
  readonly handedOver = new Set<string>();
  /** The variables that the code asked for by name, set or not. */
  readonly namesRead = new Set<string>();
  /** Whether the code went through all the names. */
  wasListed = false;
  readonly variables: Container;
  private fetched: Container | undefined;
  /** The names whose values came from the project, and not from the code. */
  private readonly inherited = new Set<string>();
  private readonly withheld = new Map<string, unknown>();
  /** A copy of the environment describes each variable just before it reads it. */
  private lastDescribed: string | undefined;
  /** A file that the code tried to load, and that would have set who knows what. */
  private refusedFile: string | undefined;

  constructor(
    private readonly reader: CodeReader,
    private readonly listener: InertListener,
    private readonly code: string,
    private readonly credentialForm: CredentialForm,
  ) {
    const blank: Container = {};
    this.variables = new Proxy(blank, {
      get: (_, name) => (typeof name === "symbol" || name in blank ? Reflect.get(blank, name) : this.read(name)),
      set: (_, name, value) => this.write(String(name), value),
      defineProperty: (_, name, { value }) => this.write(String(name), value),
      deleteProperty: (_, name) => delete this.values[String(name)],
      has: (_, name) => typeof name === "string" && this.has(name),
      ownKeys: () => {
        this.wasListed = true;
        return Object.keys(this.values);
      },
      getOwnPropertyDescriptor: (_, name) => {
        if (typeof name === "symbol" || !this.has(name)) return undefined;
        this.lastDescribed = name;
        return { get: () => this.read(name), enumerable: true, configurable: true };
      },
    });
  }

  /** A file's variables, with its credentials inert. Undefined where it is missing. */
  readFile(path: string, name: string): Container | undefined {
    const answer = this.reader.envFile(path);
    if (answer === "missing") return undefined;
    if (answer === "refused") {
      this.refusedFile = name;
      return {};
    }
    const entries = Object.entries(answer).map(([key, value]) => [key, value ?? this.credential(key)]);
    for (const value of Object.values(answer)) if (value !== null) this.handedOver.add(value);
    return Object.fromEntries(entries);
  }

  /** The names of the withheld credentials that the code asked for. */
  credentialsRead(): string[] {
    return [...this.namesRead].filter((name) => this.withheld.has(name));
  }

  private get values(): Container {
    this.fetched ??= this.adopt(this.reader.env());
    return this.fetched;
  }

  private adopt(answer: EnvValues): Container {
    const values: Container = Object.create(null);
    for (const [name, value] of Object.entries(answer)) {
      values[name] = value ?? this.credential(name);
      this.inherited.add(name);
    }
    return values;
  }

  private credential(name: string): unknown {
    const source = `process.env.${name}`;
    const text = CREDENTIAL_TEXT_START + source + INERT_CLOSE;
    return remembered(this.withheld, name, () =>
      this.credentialForm === "text" ? text : inert(source, this.listener),
    );
  }

  /** Copying the whole environment reads every variable, but only those that the code names can matter to it. */
  private isAskedFor(name: string): boolean {
    return !this.wasListed || this.code.includes(name);
  }

  private has(name: string): boolean {
    if (name in this.values) return true;
    this.read(name);
    return false;
  }

  private read(name: string): unknown {
    const value = this.values[name];
    const isInert = inertName(value) !== undefined;
    if (typeof value === "string" && !isInert && this.inherited.has(name)) this.handedOver.add(value);
    const isPickedCredential = isInert && name !== this.lastDescribed;
    if (!this.namesRead.has(name) && !this.isAskedFor(name) && !isPickedCredential) return value;
    this.namesRead.add(name);
    if (isInert) this.listener.read(`process.env.${name}`);
    if (value === undefined && this.refusedFile) this.listener.read(`the file ${this.refusedFile}`);
    return value;
  }

  private write(name: string, value: unknown): true {
    this.values[name] = inertName(value) === undefined ? String(value) : value;
    this.inherited.delete(name);
    return true;
  }
}
