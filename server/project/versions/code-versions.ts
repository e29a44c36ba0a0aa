import type { BundleRequest, CodeReader, CodeVersion } from "../../../shared/sandbox/code-reader.ts";
import type { BundledFile } from "../../bundler/bundled-file.ts";

/** All that a replay reads of one version of the project's files. */
export interface ProjectCode extends Pick<CodeReader, "file" | "env" | "envFile"> {
  bundle(request: BundleRequest): Promise<BundledFile>;
}

/** Today's code, and the earlier versions that runs can be replayed under. */
export interface CodeVersions {
  /** Without an id, today's. */
  get(id: string | undefined): ProjectCode;
  open(name: string): Promise<CodeVersion>;
  close(id: string): void;
}
