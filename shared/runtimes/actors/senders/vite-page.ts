// What the Vite plugin loads into a page, ahead of XState.
import type { RecordingMessage } from "../../../machine/recording.ts";
import { recordEverything } from "./record-everything.ts";

/** The part of `import.meta.hot` that is used. */
export interface ViteChannel {
  send(event: string, data: unknown): void;
  on(event: string, listener: (text: string) => void): void;
}

export interface VitePageSettings {
  /** The names of the events on the channel. */
  messagesEvent: string;
  warningEvent: string;
  /** The URL path at which Vite serves its root. */
  base: string;
  /** Vite's root and the project's, as absolute paths that begin and end with a slash. */
  viteRoot: string;
  projectRoot: string;
}

/** Vite's socket closes on a message of 100 MB. */
const MOST_IN_BATCH = 50;

function projectFileOf(url: string, { base, viteRoot, projectRoot }: VitePageSettings): string | undefined {
  if (!/^https?:/.test(url)) return undefined;
  const served = decodeURI(new URL(url).pathname).slice(base.length);
  if (served.startsWith("@") && !served.startsWith("@fs/")) return undefined;
  const path = served.startsWith("@fs/") ? served.slice("@fs".length) : viteRoot + served;
  const isProjects = path.startsWith(projectRoot) && /\.[cm]?[jt]sx?$|\.(vue|svelte)$/.test(path);
  const file = path.slice(projectRoot.length);
  return isProjects && !/(^|\/)(node_modules|\.vite)\//.test(file) ? file : undefined;
}

export function recordPage(channel: ViteChannel | undefined, settings: VitePageSettings): void {
  if (!channel) return;
  let batch: RecordingMessage[] = [];
  // Vite reloads the page when its server is back, so what happens until then has nowhere to go.
  let isCutOff = false;

  function flush(): void {
    if (batch.length > 0 && !isCutOff) channel?.send(settings.messagesEvent, batch);
    batch = [];
  }

  function send(message: RecordingMessage): void {
    if (batch.length === 0) Promise.resolve().then(flush);
    batch.push(message);
    if (batch.length >= MOST_IN_BATCH) flush();
  }

  const warn = (text: string): void => console.warn(`foldback: ${text}`);
  channel.on(settings.warningEvent, warn);
  channel.on("vite:ws:disconnect", () => {
    isCutOff = true;
  });
  recordEverything({
    send,
    warn,
    label: () => location.pathname,
    fileOf: (place) => projectFileOf(place.location, settings),
  });
}
