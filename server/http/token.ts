import { randomBytes } from "node:crypto";
import { chmodSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** The user's token, kept in a file that only they can read, so that links and open tabs survive a restart. */
export function userToken(): string {
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "foldback");
  const file = join(folder, "token");
  const fresh = randomBytes(24).toString("hex");
  const draft = `${file}.${process.pid}`;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(draft, fresh, { mode: 0o600 });
    // A link fails where the file exists, so two servers that start together agree.
    linkSync(draft, file);
  } catch {
    // Either there is a token already, or there is nowhere to keep one.
  }
  try {
    rmSync(draft, { force: true });
    chmodSync(file, 0o600);
    return readFileSync(file, "utf8").trim() || fresh;
  } catch {
    return fresh;
  }
}
