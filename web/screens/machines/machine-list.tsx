import { memo, type ReactElement } from "react";
import type { LocatedFinding } from "../../../shared/lint/finding.ts";
import type { Queries } from "../../../shared/queries/catalogue.ts";
import type { FileReport } from "../../../shared/queries/page/file-queries.ts";
import { runsToLintWith } from "../../../shared/runs/lineage.ts";
import { plural } from "../../../shared/values/preview.ts";
import { Link } from "../../controls/link.tsx";
import { useProject } from "../../state/project.ts";
import { useRoute } from "../../state/route.ts";
import { type QueryResult, useAnswer } from "../../state/use-answer.ts";
import { background } from "../../state/worker/queries.ts";
import { useDurableRules } from "./durable-switch.tsx";

/** A file's machines, again whenever the project's code is saved. While it is broken, the last good ones stay. */
export function useFileReport(file: string | undefined, worker: () => Queries): QueryResult<FileReport> {
  const generation = useProject((state) => state.generation);
  const runs = (): string[] => runsToLintWith(useProject.getState().listing?.runs ?? [], file as string);
  const durable = useDurableRules((state) => state.isOn);
  const ask = (): Promise<FileReport> => worker().file({ file: file as string, runs: runs(), durable });
  return useAnswer(file ?? null, `${generation} ${durable}`, ask);
}

export function LintCount({ findings }: { findings: LocatedFinding[] }): ReactElement | null {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  if (findings.length === 0) return null;
  return errors > 0 ? (
    <span className="bad">✕ {plural(errors, "error")}</span>
  ) : (
    <span className="warn">{plural(findings.length, "warning")}</span>
  );
}

interface FileItemProps {
  file: string;
  /** Given for the open file. The others wait for it, and are then loaded in the background. */
  open: QueryResult<FileReport> | undefined;
  waits: boolean;
  machine: string | undefined;
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** What stands under a file that lists no machine. */
function noteOf({ value, problem }: QueryResult<FileReport>): string {
  if (problem) return "doesn't load";
  return value ? "no machine" : "…";
}

const FileItem = memo(function FileItem({ file, open, waits, machine }: FileItemProps): ReactElement {
  const own = useFileReport(waits ? undefined : file, background);
  const { value, problem } = open?.value || open?.problem ? open : own;
  const mode = useRoute(({ route }) => ("mode" in route ? route.mode : undefined));
  const note = noteOf({ value, problem });
  return (
    <section ref={open && value ? reveal : undefined}>
      <h2 title={file}>{file.replace(/^\.smithers\/workflows\//, "")}</h2>
      {value?.machines.map(({ id, findings }) => (
        <Link
          key={id}
          className="side-item machine-item row"
          to={{ screen: "machines", file, machine: id, mode }}
          aria-current={open && id === machine ? "page" : undefined}
        >
          <span>{id}</span>
          <small>
            <LintCount findings={findings} />
          </small>
        </Link>
      ))}
      {!value?.machines.length && (
        <Link
          className={`side-item machine-item row ${problem ? "bad" : "muted"}`}
          to={{ screen: "machines", file, mode }}
          aria-label={`${file}: ${note}`}
          aria-current={open ? "page" : undefined}
        >
          {note}
        </Link>
      )}
    </section>
  );
});

interface MachineListProps {
  files: string[];
  file: string | undefined;
  report: QueryResult<FileReport>;
  machine: string | undefined;
  /** The first file has come, so that loading the others no longer delays it. */
  started: boolean;
}

export function MachineList({ files, file, report, machine, started }: MachineListProps): ReactElement {
  return (
    <nav className="machine-list pane scroll" style={{ height: "100%" }} aria-label="Machines">
      {files.map((each) => (
        <FileItem
          key={each}
          file={each}
          open={each === file ? report : undefined}
          waits={!started || (each === file && files.length === 1)}
          machine={machine}
        />
      ))}
    </nav>
  );
}
