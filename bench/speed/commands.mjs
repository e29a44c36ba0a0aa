import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { heading, median, row, time, versus } from "./measure.mjs";
import { largeMachine, REPOSITORY } from "./projects.mjs";

export const CLI = join(REPOSITORY, "dist/cli.js");
const PEAK = "data:text/javascript,process.on('exit',()=>process.stderr.write('peak '+process.resourceUsage().maxRSS))";

function run(command, args, cwd, env) {
  const { status, stderr } = spawnSync(command, args, {
    cwd,
    env,
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  assert.ok(status === 0 || (status === 1 && args.includes("lint")), `${args.join(" ")}: ${stderr}`);
  return stderr;
}

/** Whole commands, from the start of the process to its end. */
export async function commands({ smithers, scratch, env, projects, postgres }) {
  const foldback = (cwd, ...args) => run(process.execPath, [CLI, ...args], cwd, env);
  const bin = join(smithers, "node_modules/.bin");
  const quiet = ["DAEMON", "REPORT", "SKILL_REFRESH", "UPDATE_CHECK"].map((name) => [`SMITHERS_NO_${name}`, "1"]);
  const theirEnv = { ...env, ...Object.fromEntries(quiet), HOME: scratch, PATH: bin + delimiter + env.PATH };

  heading("Commands on the demo, warm", "Command", "Smithers", "Foldback", "Faster by");
  for (const [theirs, ours] of [
    [
      ["inspect", "early-sign-off"],
      ["state", "early-sign-off"],
    ],
    [
      ["why", "early-sign-off"],
      ["why", "early-sign-off"],
    ],
    [["ps", "--all"], ["runs"]],
  ]) {
    const sides = [
      () => run(join(bin, "smithers"), theirs, projects.theirDemo, theirEnv),
      () => foldback(projects.demo, ...ours),
    ];
    for (const side of sides) side();
    versus(`\`${ours[0]}\`, beside \`smithers ${theirs[0]}\``, await median(9, sides[0]), await median(9, sides[1]));
  }

  const { demo, long, many } = projects;
  writeFileSync(join(long, "large.json"), largeMachine(2000));
  const sizes = [
    ["Demo", demo, "launch", "shorter-notes"],
    ["100,000 rows", long, "long", "long-other"],
    ["10,000 rows, 500 keys of context", long, "wide", "wide-other"],
    ["2,000 rows of 50 kB", long, "heavy", "heavy-other"],
  ];
  heading("Every command", "Command", ...sizes.map(([name]) => name));
  const exported = join(scratch, "run.jsonl");
  for (const [name, argsOf] of [
    ["state", (id) => ["state", id]],
    ["why", (id) => ["why", id]],
    ["trace", (id) => ["trace", id]],
    ["trace --json", (id) => ["trace", id, "--json"]],
    ["diff", (id, other) => ["diff", id, other]],
  ]) {
    const times = [];
    for (const [, cwd, ...ids] of sizes) times.push(await median(3, () => foldback(cwd, ...argsOf(...ids))));
    row(`\`${name}\``, ...times.map(time));
  }
  const [exports, imports] = [[], []];
  for (const [, cwd, id] of sizes) {
    exports.push(await median(1, () => foldback(cwd, "export", id, "--format", "jsonl", "--out", exported)));
    imports.push(await median(1, () => foldback(cwd, "import", exported)));
    rmSync(join(cwd, ".foldback"), { recursive: true });
  }
  row("`export --format jsonl`", ...exports.map(time));
  row("`import`", ...imports.map(time));

  heading("Whole projects and large inputs", "Work", "Time");
  const cold = () => rmSync(env.XDG_CACHE_HOME, { recursive: true, force: true });
  row("`state` on the demo, with nothing cached", time(await median(5, () => foldback(demo, "state", "launch"), cold)));
  for (const [work, cwd, ...args] of [
    ["`check` on the demo's runs", demo, "check"],
    ["`lint` on the demo", demo, "lint"],
    ["`lint` on 2,000 states", long, "lint", "large.json"],
    ["`export --format html` on the demo", demo, "export", "launch", "--format", "html"],
    ["`runs` on 10,000 runs", many, "runs"],
    ["`state` on one of 10,000 runs", many, "state", "run-5000"],
    ...(postgres ? [["`state` at 100,000 rows, from Postgres", long, "state", "long", "--db", postgres]] : []),
  ]) {
    row(work, time(await median(3, () => foldback(cwd, ...args))));
  }
  for (const [rows, id] of [
    ["100,000", "long"],
    ["1,000,000", "huge"],
  ]) {
    let peak;
    const ms = await median(1, () => {
      peak = Number(run(process.execPath, ["--import", PEAK, CLI, "state", id], long, env).match(/peak (\d+)$/)[1]);
    });
    row(`\`state\` at ${rows} rows`, `${time(ms)}, ${Math.round(peak / 1024)} MB at most`);
  }
}
