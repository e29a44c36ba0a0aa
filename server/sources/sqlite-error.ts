import { codeOf, FoldbackError, messageOf } from "../../shared/values/error.ts";
import type { ErrorCode } from "../../shared/values/error-code.ts";

/** Names what SQLite or the file system said about `file`. Any other error passes unchanged. */
export function sqliteError(file: string, thrown: unknown, doing: "read" | "write"): unknown {
  if (thrown instanceof FoldbackError) return thrown;
  const code = codeOf(thrown);
  const message = messageOf(thrown);
  const named = (name: ErrorCode, text: string): FoldbackError => new FoldbackError(name, text, {}, { cause: thrown });
  if (/^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(code)) {
    return named("STORE_LOCKED", `${file} is locked by another process. Let that one finish, then try again.`);
  }
  if (code === "SQLITE_NOTADB") {
    return named("STORE_NOT_SQLITE", `${file} is not a SQLite database. Name the right file with --db.`);
  }
  if (code.startsWith("SQLITE_CORRUPT")) {
    return named(
      "STORE_CORRUPT",
      `${file} is corrupt or truncated (${message}). Copy it again together with its -wal file, restore a backup, ` +
        "or salvage it with sqlite3's .recover command.",
    );
  }
  if (!code.startsWith("SQLITE_") && !(thrown as NodeJS.ErrnoException | undefined)?.syscall) return thrown;
  if (doing === "read") {
    return named("STORE_UNREADABLE", `Can't read ${file}: ${message}. Check that it is a database file you may read.`);
  }
  return named(
    "STORE_UNWRITABLE",
    `Can't save to ${file}: ${message}. Nothing was changed. Make its folder writable and check that the disk has ` +
      "room, or work in a copy of the project.",
  );
}
