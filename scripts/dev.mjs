// The page with hot reload, in front of a server on the demo, or on the path given after `--`.
// The server and the workers are rebuilt on save, and the server restarts.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import "./install.mjs";

const PORT = 4815;
const node = (args, stdout) => spawn(process.execPath, args, { stdio: ["ignore", stdout, "inherit"] });

execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { stdio: "inherit" });
const watched = ["dist/cli.js", "dist/chunks", "dist/engine.js", "dist/fold-worker.js"].map(
  (path) => `--watch-path=${path}`,
);
const target = process.argv.length > 2 ? process.argv.slice(2) : ["demo"];
const builder = node(["scripts/build.mjs", "--watch"], "inherit");
const server = node([...watched, "dist/cli.js", ...target, "--port", String(PORT), "--no-open"], "pipe");
process.on("exit", () => [builder, server].map((child) => child.kill()));

let address;
while (!address) address = String((await once(server.stdout, "data"))[0]).match(/http:\S+/)?.[0];
server.stdout.resume();
const { origin, search } = new URL(address);
const headers = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
// The Host header is passed on as it is, so the server takes this page for its own.
const proxy = { "^/(api/|fold-worker\\.js)": { target: origin, changeOrigin: false } };
const vite = await (await import("vite")).createServer({ server: { host: "127.0.0.1", headers, proxy } });
await vite.listen();
console.log(`${vite.resolvedUrls.local[0]}${search}`);
