// `foldback/record`. It is built into one file with no imports, so it runs wherever `fetch` does.
import type { InspectionEvent } from "xstate";
import { createRecorder, type Recorder } from "../runtimes/actors/recorder/recorder.ts";
import { Courier } from "../runtimes/actors/senders/courier.ts";
import { remembered } from "../values/groups.ts";

/** What a page or a Node process has, of the things that are used here. */
interface ProgramGlobals {
  location?: { pathname: string };
  addEventListener?(type: "pagehide", listener: (event: { persisted: boolean }) => void): void;
  process?: { argv?: string[]; once?(event: "beforeExit", listener: () => void): void };
}

const globals = globalThis as ProgramGlobals;

/** By URL, as a component may call `recordTo` each time that it renders. */
const recorders = new Map<string, Recorder>();

function startRecorder(url: string): Recorder {
  const said = new Set<string>();
  function warn(text: string): void {
    if (!said.has(text)) console.warn(`foldback: ${text}`);
    said.add(text);
  }

  const courier = new Courier(url, warn);
  const recorder = createRecorder({
    send: (message) => courier.add(message),
    label: () => globals.location?.pathname ?? globals.process?.argv?.[1]?.split(/[\\/]/).at(-1),
    warn,
  });
  globals.addEventListener?.("pagehide", ({ persisted }) => {
    // A page that the browser keeps may come back, and then its runs go on.
    if (!persisted) recorder.end();
    courier.postLast();
  });
  globals.process?.once?.("beforeExit", () => {
    recorder.end();
    courier.deliver();
  });
  return recorder;
}

/**
 * The value for `createActor`'s `inspect` option that records the actor and its descendants. `url` is the one that the
 * inspector shows. While no inspector answers there, rows are held, and past a limit the run shows a gap.
 */
export function recordTo(url: string): (inspection: InspectionEvent) => void {
  return remembered(recorders, String(url), () => startRecorder(String(url))).inspect;
}
