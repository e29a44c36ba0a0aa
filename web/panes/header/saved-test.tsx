import type { ReactElement } from "react";
import type { TestNotes } from "../../../shared/queries/server-api.ts";
import { shellWord } from "../../../shared/values/shell-word.ts";
import { CommandLine } from "../../controls/copy.tsx";
import { Dialog } from "../../controls/dialog.tsx";

export interface SavedTest extends TestNotes {
  /** The name that the file was downloaded under. */
  file: string;
  isRecording: boolean;
}

/** Says what to do with a run that was just downloaded as a test. */
export function SavedTestDialog({ test, onClose }: { test: SavedTest; onClose(): void }): ReactElement {
  const { file, secrets, isRecording } = test;
  return (
    <Dialog title="Saved as a test" onClose={onClose}>
      <div className="stack dialog-body">
        <p>
          Move the download <code>{file}</code> to a folder of your project, such as <code>tests</code>, and commit it.
          It holds every row, and the state {isRecording && "that was recorded "}after each.
        </p>
        {secrets.length > 0 && (
          <div className="card stack" data-tone="warn" role="alert">
            <b>The file masks nothing, and these look secret. Read them before you commit it.</b>
            <ul>
              {[...new Set(secrets)].map((path) => (
                <li key={path}>
                  <code>{path}</code>
                </li>
              ))}
            </ul>
          </div>
        )}
        <p>This replays it under today's code, with no database, and fails at the first row that differs:</p>
        <CommandLine command={`foldback check ${shellWord(`tests/${file}`)}`} />
        <p className="muted">
          Name the folder to check every file in it. After an edit that you meant, add <code>--update</code>.
        </p>
      </div>
    </Dialog>
  );
}
