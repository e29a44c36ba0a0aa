import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { foldback } from "./support/inspector.ts";
import { BINARY, BUN_ANSWERS, NODE_ANSWERS, programOf } from "./support/platform-answers.ts";
import { copyProject, editFile } from "./support/projects.ts";
import { projectOf } from "./support/signalled-project.ts";

const SECRET = "hunter2secret";

const machineFile = (program) => `${program}
  import { createMachine } from "xstate";
  export default createMachine({ id: "m", context: answers });`;

async function machineOf(folder, args = [], env = {}) {
  const { json, stderr } = await foldback(folder, ["state", "m", "--json", ...args], env);
  expect([json.error, stderr]).toEqual([undefined, ""]);
  return json.machines.m;
}

describe.concurrent("what only computes", () => {
  test("gives what Node gives", async () => {
    const program = programOf(NODE_ANSWERS);
    const real = `${program}; console.log(JSON.stringify(answers))`;
    const folder = projectOf({ "m.ts": machineFile(program), "real.mjs": real });
    writeFileSync(join(folder, "data.bin"), BINARY);
    const expected = JSON.parse(execFileSync(process.execPath, ["real.mjs"], { cwd: folder, encoding: "utf8" }));
    const { context, uncertain } = await machineOf(folder);
    expect(context).toEqual(expected);
    expect(uncertain).toBeUndefined();
  });

  test("follows process.chdir as Node does", async () => {
    const program = `import fs from "node:fs"; import path from "node:path"; process.chdir("sub");
      const answers = { text: fs.readFileSync("a.txt", "utf8"), in: [process.cwd(), path.resolve()].map((each) => path.basename(each)) };`;
    const real = `${program}; console.log(JSON.stringify(answers))`;
    const folder = projectOf({ "m.ts": machineFile(program), "real.mjs": real, "a.txt": "top", "sub/a.txt": "inner" });
    const expected = JSON.parse(execFileSync(process.execPath, ["real.mjs"], { cwd: folder, encoding: "utf8" }));
    expect((await machineOf(folder)).context).toEqual(expected);
  });

  test("gives what Bun gives", async () => {
    const folder = projectOf({ "m.ts": machineFile(programOf(Object.keys(BUN_ANSWERS))), "marked.json": "\ufeff[1]" });
    writeFileSync(join(folder, "data.bin"), BINARY);
    expect((await machineOf(folder)).context).toEqual(BUN_ANSWERS);
  });

  test("may be newer than Node 20, also where a guard is the first to use it", async () => {
    const source = `import { createMachine } from "xstate";
      const guard = ({ event }) => Object.groupBy([event], ({ n }) => n)[1] !== undefined;
      export default createMachine({ id: "m", initial: "a", states: { a: { on: { GO: { guard, target: "b" } } }, b: {} } });`;
    const folder = projectOf({ "m.ts": source });
    expect(await machineOf(folder)).toEqual({ value: "b", context: {}, status: "active" });
    expect((await foldback(folder, ["why", "m"])).stdout).not.toContain("rule-broken");
  });

  test("is inert where an argument is, or where it can't be exact", async () => {
    const inert = [
      'Buffer.from(process.env.API_KEY, "base64")',
      'btoa("me:" + process.env.API_KEY)',
      'crypto.createHash("md5").update(execSync("date")).digest("hex")',
      'await util.promisify(exec)("date")',
      'new Headers({ authorization: "Bearer " + process.env.API_KEY })',
      "new URL(process.env.API_KEY)",
      "structuredClone({ key: process.env.API_KEY }).key",
      'crypto.createHash("sm3")',
      'querystring.parse("a:1", ";", ":")',
      'util.isDeepStrictEqual(new URL("a:1"), new URL("a:2"))',
      'Bun.hash("a")',
      "os.freemem()",
    ];
    const program = `import { exec, execSync } from "node:child_process";
      ${programOf(inert.map((expression) => `typeof (${expression})`))}`;
    const { context } = await machineOf(projectOf({ "m.ts": machineFile(program) }), [], { API_KEY: SECRET });
    expect(Object.values(context)).toEqual(inert.map(() => "function"));
  });
});

describe.concurrent("the environment", () => {
  test("has what --env gives before the command's name, and after it", async () => {
    const folder = projectOf({ "m.ts": machineFile("const answers = { a: process.env.A, b: process.env.B };") });
    const { json } = await foldback(folder, ["--env", "A=1", "--env", "B=1", "state", "m", "--json", "--env", "B=2"]);
    expect(json.machines.m.context).toEqual({ a: "1", b: "2" });
  });

  test("is --env's, then the shell's, then the .env files', and can be listed", async () => {
    const program = `const copy = { ...process.env };
      process.env.APP_SET = 3;
      delete process.env.APP_GONE;
      const answers = {
        listed: Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith("APP_"))),
        copied: copy.APP_GONE, has: "APP_FILE" in Bun.env, tokens: import.meta.env.MAX_TOKENS, given: copy.MY_KEY,
        kinds: ["API_KEY", "FILE_TOKEN", "HEADER"].map((name) => typeof process.env[name]) };`;
    const folder = projectOf({
      "m.ts": machineFile(program),
      ".env": `APP_FILE=$APP_SHELL/x\nAPP_SHELL=file\nAPP_GONE=here\nFILE_TOKEN=${SECRET}\nHEADER=Bearer $API_KEY`,
      ".env.production": "MAX_TOKENS=100",
    });
    const shell = { NODE_ENV: "production", APP_SHELL: "shell", APP_BOTH: "shell", API_KEY: SECRET };
    const { context } = await machineOf(folder, ["--env", "APP_BOTH=a=b", "--env", "MY_KEY=given"], shell);
    expect(context).toEqual({
      listed: { APP_FILE: "shell/x", APP_SHELL: "shell", APP_BOTH: "a=b", APP_SET: "3" },
      ...{ copied: "here", has: true, tokens: "100", given: "given", kinds: ["function", "function", "function"] },
    });
  });

  test.for([
    "const env = schema.parse(process.env);",
    "const { data: env } = schema.safeParse(process.env); if (!env) process.exit(1);",
  ])("passes a check of its credentials: %s", async (check) => {
    const program = `import { z } from "zod";
      const schema = z.object({ API_KEY: z.string().min(8), DB: z.url(), LIMIT: z.coerce.number() });
      ${check}
      const answers = { limit: env.LIMIT, isWithheld: env.API_KEY !== "${SECRET}" };`;
    const files = { "m.ts": machineFile(program), ".env": `API_KEY=${SECRET}\nDB=postgres://me:${SECRET}@db\nLIMIT=3` };
    expect((await machineOf(projectOf(files))).context).toEqual({ limit: 3, isWithheld: true });
  });

  test("is named where only the real credential would pass", async () => {
    const program = 'if (process.env.API_KEY.length !== 3) throw new Error("bad key"); const answers = {};';
    const folder = projectOf({ "m.ts": machineFile(program), ".env": "API_KEY=abc" });
    expect((await foldback(folder, ["state", "m"])).stderr).toMatch(/bad key.*withholds API_KEY.*--env/s);
    expect((await machineOf(folder, ["--env", "API_KEY=abc"])).status).toBe("active");
  });

  test("takes what dotenv loads", async () => {
    const program = `import "dotenv/config"; import dotenv from "dotenv";
      const { parsed } = dotenv.config({ path: [".env.more", "settings.conf"] });
      dotenv.config({ path: ".env.last", override: true });
      const { A, B, C, D } = process.env;
      const answers = { A, B, C, D, a: parsed.A, key: typeof parsed.API_KEY, text: dotenv.parse("X='1'"),
        absent: dotenv.config({ path: ".env.absent" }).error.code };`;
    const folder = projectOf({
      "m.ts": machineFile(program),
      ".env": "A=first\nD=first",
      ".env.more": `A=more\nB=more\nAPI_KEY=${SECRET}`,
      "settings.conf": "B=conf\nC=conf",
      ".env.last": "D=last",
    });
    expect((await machineOf(folder)).context).toEqual({
      ...{ A: "first", B: "more", C: "conf", D: "last" },
      ...{ a: "more", key: "function", text: { X: "1" }, absent: "ENOENT" },
    });
  });

  test("takes nothing from a file outside the project or in .git", async () => {
    const program = `import { config } from "dotenv"; config({ path: ["../.env", ".git/config", ".git/.env"] });
      const answers = { url: process.env.url ?? "unset" };`;
    const text = `url=${SECRET}`;
    const folder = projectOf({ "m.ts": machineFile(program), "../.env": text, ".git/config": text, ".git/.env": text });
    expect(await machineOf(folder)).toMatchObject({
      context: { url: "unset" },
      uncertain: [expect.stringContaining("the file .env")],
    });
  });

  test("stays out of an HTML export", async () => {
    const program = "const { REGION } = { ...process.env }; const answers = { where: REGION };";
    const folder = projectOf({ "m.ts": machineFile(program), ".env": "REGION=north-by-west" });
    const { stdout } = await foldback(folder, ["export", "m", "--format", "html"]);
    expect(stdout).toContain('"where"');
    expect(stdout).not.toContain("north-by-west");
  });
});

test("an import that waits for a process's callback is reported, and not taken to mount no machine", async () => {
  const folder = copyProject("night-shift");
  const wait = 'import { exec } from "node:child_process";\nawait new Promise((done) => exec("date", done));';
  editFile(folder, ".smithers/workflows/rollout.tsx", "const rolloutMachine", `${wait}\nconst rolloutMachine`);
  const { json } = await foldback(folder, ["state", "signalled-not-resumed", "--json"]);
  expect(json.error).toMatchObject({ code: "WORKFLOW_NEVER_ENDS", message: expect.stringContaining("at an await") });
});
