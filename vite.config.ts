import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: "web",
  plugins: [react()],
  build: {
    outDir: "../dist/web",
    emptyOutDir: true,
    // Fonts are inlined so that one script and one stylesheet make an offline export.
    assetsInlineLimit: (file) => file.endsWith(".woff2"),
    chunkSizeWarningLimit: 2000,
    rolldownOptions: { onwarn: (warning, warn) => warning.code !== "MODULE_LEVEL_DIRECTIVE" && warn(warning) },
    license: { fileName: "licenses.md" },
  },
  test: {
    root: ".",
    include: ["{shared,server,web,examples,e2e}/**/*.test.ts"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
