import { createRoot } from "react-dom/client";
import "./theme.css";
import "./base.css";
import { warmUpLayout } from "./chart/elk.ts";
import { App } from "./shell/app.tsx";
import { followProject } from "./state/project.ts";
import { report } from "./worker/inspectors.ts";

if (!report) followProject();
warmUpLayout();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
