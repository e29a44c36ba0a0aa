import { stampsOf } from "../../bundler/file-stamps.ts";
import { environmentOf } from "../environment.ts";
import type { Project } from "../project.ts";
import { envAnswer, envFileAnswer, fileAnswer } from "../sandbox-answers.ts";
import type { ProjectCode } from "./code-versions.ts";

/** The files as they are now. Each one that is read is watched from then on. */
export function todaysCode({ config, bundles }: Project): ProjectCode {
  return {
    bundle: (request) => bundles.get(request),
    env() {
      const environment = environmentOf(config.root, config.env);
      bundles.watch(stampsOf(environment.files));
      return envAnswer(environment);
    },
    envFile(path) {
      const answer = envFileAnswer(config.root, path);
      if (answer !== "refused") bundles.watch(stampsOf([path]));
      return answer;
    },
    file(path, content) {
      const answer = fileAnswer(config.root, path, content);
      // A folder's stamp changes with its entries, which matter only where they were listed.
      const isWatched = answer.kind === "folder" ? content : answer.kind !== "refused";
      if (isWatched) bundles.watch(stampsOf([path]));
      return answer;
    },
  };
}
