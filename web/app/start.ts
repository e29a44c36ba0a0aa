// The one place that knows how the page was opened: from Foldback's server, or as an exported file.
import type { Report } from "../../shared/queries/export/report.ts";
import { storedQueries } from "../../shared/queries/export/stored-queries.ts";
import { grant } from "../state/abilities.ts";
import { fragmentAddresses, pathAddresses } from "../state/address.ts";
import { followEdits } from "../state/edit.ts";
import { followProject, useProject } from "../state/project.ts";
import { followAddress } from "../state/route.ts";
import { adoptToken } from "../state/token.ts";
import { answerWith, startWorker } from "../state/worker/queries.ts";

function startServed(): void {
  grant({ browse: true, replay: true, save: true, remember: true });
  adoptToken();
  followAddress(pathAddresses);
  answerWith(startWorker());
  followProject();
  followEdits();
}

function startExported(report: Report): void {
  grant({ browse: false, replay: false, save: false, remember: false });
  followAddress(fragmentAddresses(report.view.run.id));
  answerWith(storedQueries(report));
  useProject.setState({ name: report.project });
}

export function start(): void {
  const report: Report | null = JSON.parse(document.getElementById("report")?.textContent ?? "null");
  if (report) startExported(report);
  else startServed();
}
