import { type ReactElement, useState } from "react";
import type { Chart } from "../../../shared/machine/chart.ts";
import { toMermaid } from "../../../shared/machine/mermaid.ts";
import { toXStateJson } from "../../../shared/machine/to-json.ts";
import { TEST_NOTES_HEADER, type TestNotes } from "../../../shared/queries/server-api.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { Menu } from "../../controls/menu.tsx";
import { toastFailure } from "../../controls/toast.tsx";
import { useCommands } from "../../state/commands.ts";
import { request } from "../../state/worker/request.ts";
import { type SavedTest, SavedTestDialog } from "./saved-test.tsx";

interface ExportItem {
  title: string;
  detail: string;
  save(): Promise<void>;
}

const LONGEST_NAME = 60;

async function download(name: string, content: BlobPart | Promise<BlobPart>): Promise<void> {
  const link = Object.assign(document.createElement("a"), {
    download: name,
    href: URL.createObjectURL(new Blob([await content])),
  });
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}

async function saveAsTest(run: Run): Promise<SavedTest> {
  // A browser would rename a file that has other characters, and the command would then miss it.
  const words = runName(run).match(/[\p{L}\p{N}_]+/gu) ?? ["run"];
  const file = `${words.join("-").slice(0, LONGEST_NAME)}.jsonl`;
  const sent = await request(`/api/export/test?${new URLSearchParams({ run: run.id })}`);
  const notes: TestNotes = JSON.parse(decodeURIComponent(sent.headers.get(TEST_NOTES_HEADER) as string));
  await download(file, sent.blob());
  return { ...notes, file, isRecording: run.hasStates && run.origin !== "what-if" };
}

function exportsOfRun(run: Run, several: boolean): ExportItem[] {
  const save = (format: string) => (): Promise<void> =>
    download(
      `${runName(run)}.${format}`,
      request(`/api/export?${new URLSearchParams({ run: run.id, format })}`).then((sent) => sent.blob()),
    );
  const name = several ? runName(run) : "Run";
  return [
    { title: `${name} as HTML`, detail: "One offline page for a bug report, secrets masked", save: save("html") },
    {
      title: `${name} as JSON Lines`,
      detail: "Every row, for foldback import, secrets not masked",
      save: save("jsonl"),
    },
  ];
}

export function ExportMenu({
  runs = [],
  machine,
}: {
  runs?: Run[];
  machine?: { id: string; chart: Chart };
}): ReactElement {
  const [savedTest, setSavedTest] = useState<SavedTest>();
  const asTests = runs.map((run) => ({
    title: runs.length > 1 ? `Save ${runName(run)} as a test` : "Save as a test",
    detail: "Its rows and states, for foldback check in CI",
    save: () => saveAsTest(run).then(setSavedTest),
  }));
  const ofMachine = machine
    ? [
        {
          title: "Machine as Mermaid",
          detail: "For a README or a pull request",
          save: () => download(`${machine.id}.mmd`, toMermaid(machine.chart)),
        },
        {
          title: "Machine as XState JSON",
          detail: "For Stately's editor",
          save: () => download(`${machine.id}.json`, JSON.stringify(toXStateJson(machine.chart), null, 2)),
        },
      ]
    : [];
  const items = [...asTests, ...runs.flatMap((run) => exportsOfRun(run, runs.length > 1)), ...ofMachine];
  useCommands(() =>
    items.map(({ title, save }) => ({ title: `Export: ${title}`, run: () => void save().catch(toastFailure) })),
  );
  return (
    <>
      <Menu label="Export">
        {items.map(({ title, detail, save }) => (
          <button key={title} type="button" onClick={() => save().catch(toastFailure)}>
            {title}
            <small>{detail}</small>
          </button>
        ))}
      </Menu>
      {savedTest && <SavedTestDialog test={savedTest} onClose={() => setSavedTest(undefined)} />}
    </>
  );
}
