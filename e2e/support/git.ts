import { execFileSync } from "node:child_process";

const IDENTITY = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];

export function git(folder: string, ...words: string[]): string {
  return execFileSync("git", [...IDENTITY, ...words], { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

/** Makes the folder a repository, and commits all but its runs, its packages and its `.env`. */
export function committed(folder: string): string {
  git(folder, "init");
  git(folder, "add", "--", ".", ...["node_modules", ".foldback", ".env"].map((name) => `:(exclude)*${name}*`));
  git(folder, "commit", "--allow-empty", "-m", "base");
  return folder;
}
