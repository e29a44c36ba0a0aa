import { codeOf, FoldbackError, messageOf } from "../../shared/values/error.ts";
import type { ErrorCode } from "../../shared/values/error-code.ts";

/** Whether SQLite threw it, with one of these primary codes if any are given. An extended code adds a third word. */
export function isSqliteError(thrown: unknown, ...primaryCodes: `SQLITE_${string}`[]): boolean {
  const [library, name] = codeOf(thrown).split("_");
  if (library !== "SQLITE") return false;
  return primaryCodes.length === 0 || primaryCodes.includes(`SQLITE_${name}`);
}

function isSystemError(thrown: unknown): boolean {
  return (thrown as NodeJS.ErrnoException | undefined)?.syscall !== undefined;
}

/** Names what SQLite or the file system said about `file`. Any other error passes unchanged. */
export function sqliteError(file: string, thrown: unknown, doing: "read" | "write"): unknown {
  if (!isSqliteError(thrown) && !isSystemError(thrown)) return thrown;
  const message = messageOf(thrown);
  const named = (code: ErrorCode, text: string): FoldbackError => new FoldbackError(code, text, {}, { cause: thrown });
  if (isSqliteError(thrown, "SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL")) {
    return named("STORE_LOCKED", `${file} is locked by another process. Let that one finish, then try again.`);
  }
  if (isSqliteError(thrown, "SQLITE_NOTADB")) {
    return named("STORE_NOT_SQLITE", `${file} is not a SQLite database. Name the right file with --db.`);
  }
  if (isSqliteError(thrown, "SQLITE_CORRUPT")) {
    return named(
      "STORE_CORRUPT",
      `${file} is corrupt or truncated (${message}). Copy it again together with its -wal file, restore a backup, ` +
        "or salvage it with sqlite3's .recover command.",
    );
  }
  if (doing === "read") {
    return named("STORE_UNREADABLE", `Can't read ${file}: ${message}. Check that it is a database file you may read.`);
  }
  return named(
    "STORE_UNWRITABLE",
    `Can't save to ${file}: ${message}. Nothing was changed. Make its folder writable and check that the disk has ` +
      "room, or work in a copy of the project.",
  );
}
