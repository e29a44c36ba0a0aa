import react from "@vitejs/plugin-react";
import foldback from "foldback/vite";

export default { plugins: [react(), foldback()] };
