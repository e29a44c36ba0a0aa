import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** `FOLDBACK_BROWSER`, else a Chromium or Chrome on PATH. Undefined leaves it to Playwright's own download. */
export const browserPath =
  process.env.FOLDBACK_BROWSER ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((file) => existsSync(file));
