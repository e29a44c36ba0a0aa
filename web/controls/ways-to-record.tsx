import type { ReactElement } from "react";
import { CommandLine } from "./copy.tsx";

/** How to record an app into this project. `path` is the server's route for `recordTo`. */
export function WaysToRecord({ path }: { path: string }): ReactElement {
  return (
    <div className="stack ways-to-record">
      <h3>Record a Node program, or its tests</h3>
      <CommandLine command="foldback record -- npm test" />
      <h3>Record a Vite app</h3>
      <p className="muted">
        Import <code>foldback</code> from <code>foldback/vite</code>, and add <code>foldback()</code> to the plugins.
      </p>
      <h3>Record anything else</h3>
      <p className="muted">
        Import <code>recordTo</code> from <code>foldback/record</code>, and give <code>createActor</code> the option{" "}
        <code>inspect: recordTo(url)</code>. This URL can add recordings, and do nothing else:
      </p>
      <CommandLine command={location.origin + path} what="the URL" />
    </div>
  );
}
