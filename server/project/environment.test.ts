// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are references in `.env` files.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchProject } from "../../e2e/support/projects.ts";
import { environmentOf } from "./environment.ts";
import { findProject } from "./find.ts";

// The expected values are what Bun 1.5.0 gives for the same files.

describe("which files are read", () => {
  const names = ["", ".local", ...["development", "production", "test"].flatMap((m) => [`.${m}`, `.${m}.local`])];
  const root = scratchProject(Object.fromEntries(names.map((name) => [`.env${name}`, `TOP=${name}\nIN${name}=1`])));
  const development = [".development.local", ".local", ".development", ""];
  const production = [".production.local", ".local", ".production", ""];

  test.for([
    [{}, development],
    [{ NODE_ENV: "staging" }, development],
    [{ NODE_ENV: "production" }, production],
    [{ NODE_ENV: "test" }, [".test.local", ".test", ""]],
    [{ NODE_ENV: "test", BUN_ENV: "production" }, production],
  ])("with %o", ([shell, read]) => {
    const { values } = environmentOf(root, {}, shell);
    expect(Object.keys(values).filter((name) => name.startsWith("IN"))).toEqual(read.map((name) => `IN${name}`));
    expect(values.TOP).toBe(read[0]);
  });

  test("a NODE_ENV in a file chooses no other file, and a folder is no file", () => {
    const folder = scratchProject({ ".env": "NODE_ENV=production", ".env.production": "A=1" });
    mkdirSync(join(folder, ".env.local"));
    expect({ ...environmentOf(folder, {}, {}).values }).toEqual({ NODE_ENV: "production" });
  });
});

test.for([
  ["V=${A}-$A/y", "a-a/y"],
  ["V='$A single'", "a single"],
  ['V="one\\ntwo \\"q\\""', 'one\ntwo \\"q\\"'],
  ['V="two\nlines"', "two\nlines"],
  ["V=\\$A \\${A}", "$A ${A}"],
  ["V=${NO:-x} ${A:-x} ${EMPTY:-x}.", "x a ."],
  ["V=${NO:-${NONE:-$A}}z", "az"],
  ["V=${NO-x} ${A:+x} ${A cost$", "${NO-x} ${A:+x} ${A cost$"],
  ["V=pa$$word", "pa$"],
  ["V=$LATER\nLATER=x$A", "x$A"],
  ["V=$V-self", "$V-self-self"],
  ["V=$SHELLS\nSHELLS=file", "sh$A"],
  ["V=1\nV=2 # the last wins", "2"],
  ["not a line\nexport V = spaced ", "spaced"],
  ["V: colon", "colon"],
])("%j gives %j", ([text, value]) => {
  const root = scratchProject({ ".env": `A=a\nEMPTY=\n${text}\n` });
  expect(environmentOf(root, {}, { SHELLS: "sh$A" }).values.V).toBe(value);
});

test("a file sees those that beat it, and no others", () => {
  const root = scratchProject({ ".env.local": "A=local\nC=$B", ".env": "A=plain\nB=$A" });
  expect({ ...environmentOf(root, {}, {}).values }).toEqual({ A: "local", B: "local", C: "" });
});

test("credentials are told from settings", () => {
  const secret = {
    ...{ API_KEY: "123456", my_token: "abc", OPENAI_APIKEY: "abc", clientSecret: "abc", DB_PASS: "abc", KEY2: "abc" },
    ...{ DB_PASSWORD_PROD: "1234", GITHUB_TOKENS: "abc,def", DB: "pg://me:abc@db/x", MAX_API_KEY: "sk-abc" },
  };
  const settings = {
    ...{ MAX_TOKENS: "100", TOKEN_BUDGET: "50_000", maxTokens: "8k", TOKENIZER: "bpe", KEYBOARD: "us" },
    ...{ USE_API_KEY: "false", EMPTY_TOKEN: "", PASS_RATE: "high", PWD: "/home" },
  };
  const root = scratchProject({
    ".env": "EARLY=$SECRET\nSECRET=abc\nHEADER=Bearer $API_KEY\nCOPY=$HEADER\nOK=$MY_KEY",
  });
  const { credentials } = environmentOf(root, { MY_KEY: "given" }, { ...secret, ...settings, MY_KEY: "shell" });
  expect([...credentials]).toEqual([...Object.keys(secret), "EARLY", "SECRET", "HEADER", "COPY"]);
});

test("the backend and its URL may come from a file", () => {
  const url = "postgres://me:abc@db.invalid/runs";
  const root = scratchProject({ ".env": `SMITHERS_BACKEND=postgres\nSMITHERS_POSTGRES_URL=${url}` });
  expect(findProject(root, { project: root }).db).toBe(url);
});
