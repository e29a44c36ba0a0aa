import { createRoot } from "react-dom/client";
import "./theme.css";
import "./base.css";
import { warmUpLayout } from "../panes/chart/elk.ts";
import { App } from "./app.tsx";
import { start } from "./start.ts";
import { restoreTheme } from "./theme.ts";

start();
restoreTheme();
warmUpLayout();
createRoot(document.getElementById("root") as HTMLElement).render(<App />);
