import { rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { heading, median, row, time, versus } from "./measure.mjs";
import { copyDemo, generateProject, largeMachine } from "./projects.mjs";
import { CLI, commitCode, run } from "./run-command.mjs";

const PEAK = "data:text/javascript,process.on('exit',()=>process.stderr.write('peak '+process.resourceUsage().maxRSS))";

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
    versus(`\`${ours[0]}\`, beside \`smithers ${theirs[0]}\``, await median(11, sides[0]), await median(11, sides[1]));
  }

  const { demo, long, many, real } = projects;
  writeFileSync(join(long, "large.json"), largeMachine(2000));
  const sizes = [
    ["Demo", demo, "launch", "shorter-notes"],
    ["100,000 rows", long, "long", "long-other"],
    ["10,000 rows, 500 keys of context", long, "wide", "wide-other"],
    ["2,000 rows of 50 kB", long, "heavy", "heavy-other"],
  ];
  heading("Every command", "Command", ...sizes.map(([name]) => name));
  const exported = (id) => join(scratch, `${id}.jsonl`);
  for (const [name, argsOf, tidy] of [
    ["state", (id) => ["state", id]],
    ["state --at 5", (id) => ["state", id, "--at", "5"]],
    ["why", (id) => ["why", id]],
    ["tasks", (id) => ["tasks", id]],
    ["trace", (id) => ["trace", id]],
    ["trace --json", (id) => ["trace", id, "--json"]],
    ["trace --json --changes", (id) => ["trace", id, "--json", "--changes"]],
    ["diff", (id, other) => ["diff", id, other]],
    ["what-if --drop 5", (id) => ["what-if", id, "--drop", "5"]],
    ["check RUN", (id) => ["check", id]],
    ["export --format jsonl", (id) => ["export", id, "--format", "jsonl", "--out", exported(id)]],
    ["check FILE", (id) => ["check", exported(id)]],
    ["import", (id) => ["import", exported(id)], (cwd) => rmSync(join(cwd, ".foldback"), { recursive: true })],
  ]) {
    const times = [];
    for (const [, cwd, ...ids] of sizes) {
      // The demo's first round also fills the cache.
      const rounds = cwd === demo && !tidy ? 3 : 1;
      times.push(await median(rounds, () => foldback(cwd, ...argsOf(...ids))));
      tidy?.(cwd);
    }
    row(`\`${name}\``, ...times.map(time));
  }

  heading("Lists of runs", "`runs` on", "The first time", "Unchanged", "`state` on one run");
  for (const [name, cwd, id] of [
    ["10,000 runs of 12 rows", many, "run-5000"],
    ["3,000 copies of the demo's runs, with their attempts and events", real, "copy-7"],
    ["Seven runs of 2,000 to 1,000,000 rows", long, "wide"],
  ]) {
    foldback(cwd, "state", id);
    const list = () => foldback(cwd, "runs");
    const times = [await median(1, list), await median(3, list), await median(3, () => foldback(cwd, "state", id))];
    row(name, ...times.map(time));
  }

  heading("Whole projects and large inputs", "Work", "Time");
  const cold = () => rmSync(env.XDG_CACHE_HOME, { recursive: true, force: true });
  row("`state` on the demo, with nothing cached", time(await median(5, () => foldback(demo, "state", "launch"), cold)));
  for (const [work, cwd, ...args] of [
    ["`check` on the demo's runs", demo, "check"],
    ["`lint` on the demo", demo, "lint"],
    ["`lint` on 2,000 states", long, "lint", "large.json"],
    ["`export --format html` on the demo", demo, "export", "launch", "--format", "html"],
    ["`state --at 5` at 1,000,000 rows", long, "state", "huge", "--at", "5"],
    ["`trace` of 3,000 rows that each push onto a list", projects.chat, "trace", "chat"],
    ["The same with `--json --changes`", projects.chat, "trace", "chat", "--json", "--changes"],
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
  for (const [what, cwd, file] of [
    ["the demo's runs", copyDemo(join(scratch, "edited-demo")), "release.tsx"],
    ["100,000 rows", generateProject(join(scratch, "edited"), [{ id: "long", rows: 100_000 }]), "narrow.tsx"],
  ]) {
    commitCode(cwd, join(".smithers/workflows", file));
    row(
      `\`check --against HEAD\` on ${what}`,
      time(await median(3, () => foldback(cwd, "check", "--against", "HEAD"))),
    );
  }
}
