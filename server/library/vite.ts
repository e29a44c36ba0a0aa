// `foldback/vite`
import { readFileSync, realpathSync } from "node:fs";
import { posix } from "node:path";
import type { Plugin, ResolvedConfig, ViteDevServer } from "vite";
import { withClassesAnnounced } from "../../shared/machine/xstate/announce-classes.ts";
import type { VitePageSettings } from "../../shared/runtimes/actors/senders/vite-page.ts";
import { shellWord } from "../../shared/values/shell-word.ts";
import { isInside, relativeTo, slashed } from "../bundler/confine.ts";
import { distFile } from "../bundler/package-files.ts";

const PAGE_MODULE = "virtual:foldback";
const RESOLVED_PAGE_MODULE = `\0${PAGE_MODULE}`;
const SCRIPT = /\.[cm]?js($|\?)/;

function settingsOf({ base, root }: ResolvedConfig, projectRoot: string): VitePageSettings {
  return {
    messagesEvent: "foldback:messages",
    warningEvent: "foldback:warning",
    base,
    viteRoot: posix.join("/", slashed(realpathSync(root)), "/"),
    projectRoot: posix.join("/", slashed(projectRoot), "/"),
  };
}

function printHowToOpen(server: ViteDevServer, root: string): void {
  const here = realpathSync(".");
  const path = isInside(root, here) ? "" : ` ${shellWord(relativeTo(here, root))}`;
  server.config.logger.info(`  ➜  Foldback: recording actors. To open the inspector: npx foldback${path}`);
}

/** Records every XState actor of the pages that the dev server serves. It takes no part in a build. */
export default function foldback(): Plugin {
  let settings: VitePageSettings;
  return {
    name: "foldback",
    // Vitest runs a dev server too, and `foldback record` is the way to record tests.
    apply: (_, { command, isPreview }) => command === "serve" && !isPreview && !process.env.VITEST,
    config: () => ({ server: { watch: { ignored: ["**/.foldback/**"] } } }),

    async configureServer(server) {
      // These load SQLite, which a build should do without.
      const { recordingRootOf } = await import("../project/find.ts");
      const { ownStoreOf } = await import("../sources/open-sources.ts");
      const { receiveFromPages } = await import("../recording/vite-receiver.ts");
      const root = recordingRootOf(realpathSync(server.config.root));
      settings = settingsOf(server.config, root);
      const stopReceiving = receiveFromPages(server, ownStoreOf(root), settings);
      server.httpServer?.once("close", stopReceiving);
      server.httpServer?.once("listening", () => setImmediate(printHowToOpen, server, root));
      if (!server.httpServer) printHowToOpen(server, root);
    },

    resolveId: (id) => (id === PAGE_MODULE ? RESOLVED_PAGE_MODULE : undefined),

    load(id) {
      if (id !== RESOLVED_PAGE_MODULE) return undefined;
      const code = readFileSync(distFile("vite-page.js"), "utf8");
      return `${code}\nfoldback.recordPage(import.meta.hot, ${JSON.stringify(settings)});`;
    },

    // Vite passes pre-bundled dependencies through here too, so this meets every copy of XState.
    transform(code, id, options) {
      const isOurs = id === RESOLVED_PAGE_MODULE;
      const edited = options?.ssr || isOurs || !SCRIPT.test(id) ? undefined : withClassesAnnounced(code);
      return edited && { code: `${edited}\nimport "${PAGE_MODULE}";`, map: null };
    },
  };
}
