import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { REPOSITORY } from "./projects.ts";

export const CLI = join(REPOSITORY, "dist", "cli.js");

/** Keeps the token and the bundle cache out of the user's own folders. */
export const ENV = {
  ...process.env,
  XDG_CONFIG_HOME: join(tmpdir(), "foldback-test-config"),
  XDG_CACHE_HOME: join(tmpdir(), "foldback-test-cache"),
};

export async function startInspector(cwd, args = ["--port", "0"], env = {}, cli = CLI) {
  const child = spawn(process.execPath, [cli, ...args, "--no-open"], { cwd, env: { ...ENV, ...env } });
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const exited = once(child, "exit");
  const [line] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    exited.then(() => Promise.reject(new Error(`foldback exited: ${stderr}`))),
  ]);
  const { origin, port, searchParams } = new URL(line);
  const token = searchParams.get("token");
  return {
    child,
    origin,
    port,
    token,
    /** The page's address, with the token. */
    url: (path = "/") => `${origin}${path}${path.includes("?") ? "&" : "?"}token=${token}`,
    async stop(signal = "SIGINT") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

/** Runs a command to its end. `json` is its stdout, parsed. */
export async function foldback(cwd, args, env = {}) {
  const child = spawn(process.execPath, [CLI, ...args], { cwd, env: { ...ENV, ...env } });
  const collect = async (stream) => Buffer.concat(await stream.toArray()).toString();
  const [stdout, stderr, [code]] = await Promise.all([
    collect(child.stdout),
    collect(child.stderr),
    once(child, "close"),
  ]);
  return {
    code,
    stdout,
    stderr,
    get json() {
      return JSON.parse(stdout || JSON.stringify({ stderr }));
    },
  };
}
