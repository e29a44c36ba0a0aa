import type { Note, RecordingMessage } from "../../shared/machine/recording.ts";
import { addToGroup } from "../../shared/values/groups.ts";
import { relativeTo } from "../bundler/confine.ts";
import { sourceTexts } from "../project/source-texts.ts";

/** An id that is written in a machine's config before any nested object. */
const MACHINE_ID = /\bcreateMachine\(\s*\{[^{}]*?\bid["']?\s*:\s*["'`]([^"'`\n]+)/g;
/** Searching the project is slow beside storing a run, and a page may open many at once. */
const FRESH_MS = 5000;

function filesById(root: string): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const { path, text } of sourceTexts(root)) {
    for (const [, id] of text.matchAll(MACHINE_ID)) addToGroup(files, id, relativeTo(root, path));
  }
  return files;
}

/** Where a run's opening doesn't say where a machine is defined, this adds the project's only machine of that id. */
export function sourceAdder(root: string): (message: RecordingMessage) => RecordingMessage {
  let files = new Map<string, string[]>();
  let staleAt = 0;

  function withSource(note: Note): Note {
    if (note.kind !== "machine" || note.source) return note;
    if (performance.now() >= staleAt) {
      files = filesById(root);
      staleAt = performance.now() + FRESH_MS;
    }
    const found = files.get(note.id);
    return found?.length === 1 ? { ...note, source: { file: found[0] } } : note;
  }

  return (message) => (message.kind === "open" ? { ...message, opening: message.opening.map(withSource) } : message);
}
