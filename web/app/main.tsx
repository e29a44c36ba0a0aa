import { createRoot } from "react-dom/client";
import "./theme.css";
import "./base.css";
import { warmUpLayout } from "../panes/chart/elk.ts";
import { followProject } from "../state/project.ts";
import { report } from "../state/worker/queries.ts";
import { App } from "./app.tsx";

if (!report) followProject();
warmUpLayout();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
