import type { LoadHook } from "node:module";
import { withClassesAnnounced } from "../../shared/machine/xstate/announce-classes.ts";

/** Node's hook for loading ES modules. */
export const load: LoadHook = async (url, context, nextLoad) => {
  const loaded = await nextLoad(url, context);
  if (loaded.format !== "module") return loaded;
  const code = typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source);
  return { ...loaded, source: withClassesAnnounced(code) ?? loaded.source };
};
