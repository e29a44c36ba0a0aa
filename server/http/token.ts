import { randomBytes } from "node:crypto";
import { chmodSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { codeOf } from "../../shared/values/error.ts";

const TOKEN_BYTES = 32;
/** A shorter token is replaced, as release 0.1 let browsers send its own to other servers. */
const TOKEN = new RegExp(`^[\\da-f]{${2 * TOKEN_BYTES}}$`);

function readToken(file: string): string {
  chmodSync(file, 0o600);
  return readFileSync(file, "utf8").trim();
}

/** Puts `fresh` in the file unless that holds a token already, and gives the one that is there afterwards. */
function keepToken(file: string, fresh: string): string {
  const draft = `${file}.${process.pid}`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(draft, fresh, { mode: 0o600 });
    // A link fails where the file exists, so two servers that start together agree.
    linkSync(draft, file);
  } catch (error) {
    if (TOKEN.test(readToken(file))) return readToken(file);
    if (codeOf(error) !== "EEXIST") throw error;
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
  return fresh;
}

/** The user's token, kept in a file that only they can read, so that links and open tabs survive a restart. */
export function userToken(): string {
  const file = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "foldback", "token");
  const fresh = randomBytes(TOKEN_BYTES).toString("hex");
  try {
    return keepToken(file, fresh);
  } catch {
    // There is nowhere to keep one, so this one lasts as long as the server.
    return fresh;
  }
}
