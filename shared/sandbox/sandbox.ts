import { jobOf } from "../fold/user-code-monitor.ts";
import { Locator } from "../machine/locate/locator.ts";
import type { Outline } from "../machine/locate/outline.ts";
import { FoldbackError, messageOf } from "../values/error.ts";
import { isJsonFile } from "../values/is-json-file.ts";
import { Queue } from "../values/queue.ts";
import { BundleHost, type HostSetting } from "./bundle-host.ts";
import { watchClock } from "./clock.ts";
import type { Bundle, BundleRequest } from "./code-reader.ts";
import type { CodeReads } from "./code-reads.ts";
import { compileBundle, type RunScript } from "./evaluate.ts";
import { misnamedStateError } from "./misnamed-state-error.ts";
import { replaceablePackage } from "./packages.ts";
import type { CredentialForm } from "./platform/environment.ts";
import { defineNewerBuiltins } from "./platform/newer-builtins.ts";
import { definePureGlobals } from "./platform/pure-globals.ts";
import { PureModules } from "./platform/pure-modules.ts";
import { stackFramesOf } from "./stack-frames.ts";

export interface ImportedFile {
  /** Relative to the project's root. */
  path: string;
  host: BundleHost;
  isInSmithersProject: boolean;
  outline(): Promise<Outline>;
}

/** Fails with a `FoldbackError` that names the file and the cause. What the code reads, now or later, goes to `reads`. */
export type ImportFile = (path: string, reads: CodeReads) => Promise<ImportedFile>;

interface ImportAttempt {
  host: BundleHost;
  failure?: { cause: unknown };
}

const MOST_BROKEN_PACKAGES = 12;

/** Imports the user's files against stand-ins. It replaces the clock and other globals, so it needs a worker of its own. */
export class Sandbox {
  /** Imports take turns, so that a loop after an `await` is blamed on its own file. */
  private readonly imports = new Queue();
  private readonly setting: HostSetting;

  constructor(
    setting: Pick<HostSetting, "reader" | "monitor" | "standIns">,
    private readonly runScript: RunScript,
  ) {
    const { reader, monitor } = setting;
    const pureModules = new PureModules(reader, runScript);
    definePureGlobals(pureModules, () => monitor.folding);
    defineNewerBuiltins(pureModules);
    this.setting = { ...setting, pureModules, makeClock: watchClock(monitor) };
  }

  readonly importFile: ImportFile = this.importerOf({});

  /** Imports another version of the files, or under another monitor. All share one clock. */
  importerOf(other: Partial<Pick<HostSetting, "reader" | "monitor">>): ImportFile {
    return (file, reads) => {
      const setting = { ...this.setting, ...other };
      return this.importWithout({ file, without: [] }, { ...setting, reader: reads.through(setting.reader) }, reads);
    };
  }

  /** A package that throws during the import, usually for want of Node or of a key, is made inert for another try. */
  private async importWithout(request: BundleRequest, setting: HostSetting, reads: CodeReads): Promise<ImportedFile> {
    const { reader, monitor } = setting;
    const { file, without } = request;
    const job = importJob(file);
    if (monitor.hangsOf(job).length > 0) {
      const message = `Importing ${file} did not end, and was stopped. Look for a loop.`;
      throw new FoldbackError("WORKFLOW_NEVER_ENDS", message);
    }
    const [bundle, isInSmithersProject] = await Promise.all([reader.bundle(request), reader.usesSmithers(file)]);
    const evaluate = async (credentialForm: CredentialForm): Promise<ImportAttempt> => {
      const attempt = await this.evaluate(bundle, job, { ...setting, credentialForm });
      reads.environments.push(attempt.host.platform.environment);
      return attempt;
    };
    const first = await evaluate("value");
    const second = mayHaveRejectedCredential(first) ? await evaluate("text") : first;
    // The globals are the last import's, so going back takes another.
    const { host, failure } = second.failure && !first.failure ? await evaluate("value") : second;
    if (!failure) return { path: file, host, isInSmithersProject, outline: () => reader.outline(request) };

    const origins = await reader.origins(request, stackFramesOf(failure.cause));
    const own = origins.find((origin) => !origin.file.includes("node_modules/"));
    const inPackages = own ? origins.slice(0, origins.indexOf(own)) : origins;
    const [broken] = inPackages.flatMap((origin) => replaceablePackage(origin.file, without) ?? []);
    if (broken && without.length < MOST_BROKEN_PACKAGES) {
      return this.importWithout({ file, without: [...without, broken] }, setting, reads);
    }
    const rejected = host.rejected.get(failure.cause);
    const misnamed =
      rejected && misnamedStateError(rejected, failure.cause, new Locator(await reader.outline(request), file));
    throw misnamed ?? importFailure(file, withCredentialHint(failure.cause, host), own);
  }

  private evaluate(bundle: Bundle, job: number, setting: HostSetting): Promise<ImportAttempt> {
    return this.imports.add(async () => {
      const host = new BundleHost(bundle, setting);
      try {
        const run = compileBundle(bundle, host, this.runScript);
        await setting.monitor.run(job, { folding: false }, run);
        return { host };
      } catch (cause) {
        return { host, failure: { cause } };
      }
    });
  }
}

/** Code that validates its environment throws or exits at a credential that is no string. */
function mayHaveRejectedCredential({ host, failure }: ImportAttempt): boolean {
  const gaveUp = failure !== undefined || host.surroundings().inertCalls.includes("process.exit()");
  return gaveUp && host.platform.environment.credentialsRead().length > 0;
}

function withCredentialHint(cause: unknown, host: BundleHost): unknown {
  const names = host.platform.environment.credentialsRead();
  if (names.length === 0) return cause;
  const hint = `A replay withholds ${names.join(", ")}. If the code checks a value, give it one with --env NAME=value.`;
  return new Error(`${messageOf(cause)}\n${hint}`);
}

export function importFailure(file: string, cause: unknown, origin?: { file: string; line: number }): FoldbackError {
  const where = origin ? `${origin.file}:${origin.line}` : file;
  const what = isJsonFile(file) ? "" : "the import failed: ";
  return new FoldbackError("WORKFLOW_IMPORT_FAILED", `${where}: ${what}${messageOf(cause)}`, { ...origin });
}

/** Its three names keep it apart from a fold's job, which has two. */
export function importJob(file: string): number {
  return jobOf("import", file, "");
}
