// Installs the dependencies where they are missing, or older than the lock file.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const NOTE = "node_modules/.installed-for";
// The SQLite addon is built for one version of Node.
const wanted = `${process.versions.modules} ${createHash("sha256").update(readFileSync("package-lock.json")).digest("hex")}`;

if (!existsSync(NOTE) || readFileSync(NOTE, "utf8") !== wanted) {
  console.error("Installing dependencies. SQLite may have to be compiled, which takes a minute or two.");
  execSync("npm ci --include=dev", { stdio: ["ignore", 2, 2] });
  writeFileSync(NOTE, wanted);
}
