import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { preview } from "../../values/preview.ts";
import { ActorLink } from "../../values/unkept.ts";
import { Censor } from "./censor.ts";
import { secretPaths } from "./secret-paths.ts";

function masked(value, censor = new Censor()) {
  censor.learn(value);
  return censor.value(value);
}

describe("a value", () => {
  test.each([
    "password",
    "PGPASSWORD",
    "DB_PASS",
    "apiKey",
    "api_keys",
    "OPENAI_KEY",
    "x-api-key",
    "accessTokens",
    "token2",
    "clientSecret",
    "credentials",
    "Set-Cookie",
    "auth",
    "OPENAI_API_KEY_PROD",
    "token_value",
  ])("under %s is masked, whatever its type", (key) => {
    for (const secret of ["x", ["a1b2"], { a1b2: 1 }]) expect(masked({ [key]: secret })).toEqual({ [key]: "•••" });
  });

  test.each([
    { cacheKey: "draft", sort_key: "a1b2c3", publicKey: "a1b2c3" },
    { monkey: "george", secretary: "Ann", author: "Ann", bypass: "yes", pass: "second" },
    { maxTokens: 4096, MAX_TOKENS: "100", tokens: { input: 3, cache: { read: 4 } } },
    { hasPassword: true, token: null, apiKey: "", secrets: [] },
    { headers: [["Accept", "text/html"]], env: [{ key: "REGION", value: "north" }] },
    { fields: ["password", "email", "name", "age"] },
  ])("%j holds no secret", (value) => {
    expect(masked(value)).toEqual(value);
  });

  test.each([
    [[["Authorization", "abc"]], [["Authorization", "•••"]]],
    [
      ["Accept", "*/*", "X-Api-Key", "abc"],
      ["Accept", "*/*", "X-Api-Key", "•••"],
    ],
    [
      ["login", "--password", "abc"],
      ["login", "--password", "•••"],
    ],
    [
      { name: "Cookie", value: "abc" },
      { name: "Cookie", value: "•••" },
    ],
    [
      { key: "API_KEY", value: "abc" },
      { key: "API_KEY", value: "•••" },
    ],
    [
      { Name: "DB_PASSWORD", Value: "abc" },
      { Name: "DB_PASSWORD", Value: "•••" },
    ],
    [new Map([["token", "abc"]]), new Map([["token", "•••"]])],
  ])("that is paired with a secret name is masked: %j", (value, expected) => {
    expect(masked(value)).toEqual(expected);
  });

  test("keeps its kinds of container, its cycles and its odd keys", () => {
    class Account {
      id = 1;
    }
    const value = { set: new Set([1]), map: new Map([[1, "a"]]), date: new Date(0), error: new TypeError("no") };
    for (const each of [...Object.values(value), new Account(), JSON.parse('{"__proto__":1}')]) {
      expect(preview(masked(each))).toBe(preview(each));
    }
    const cycle = { password: "abc" };
    cycle.self = cycle;
    const copy = masked(cycle);
    expect([copy.self === copy, copy.password, cycle.password]).toEqual([true, "•••", "abc"]);
  });

  test("is masked by the path that leads to it", () => {
    const censor = new Censor();
    expect(censor.value("abc", ["context", "credentials", "user"])).toBe("•••");
    expect(censor.value(3, ["context", "tokens", "input"])).toBe(3);
  });
});

describe("text", () => {
  test.each([
    ["postgres://ann:p@ss@db:5432/shop", "postgres://ann:•••@db:5432/shop"],
    ["postgres://ann:a/b@db/shop", "postgres://ann:•••@db/shop"],
    ["https://a.test/f?v=1&X-Amz-Signature=a1b2&n=2", "https://a.test/f?v=1&X-Amz-Signature=•••&n=2"],
    ["https://hooks.slack.com/services/T0/B0/a1b2", "https://hooks.slack.com/services/•••"],
    ["?to=ftp%3A%2F%2Fann%3Aabc%40h%3Ftoken%3Ddef%26n%3D1", "?to=ftp%3A%2F%2Fann%3A•••%40h%3Ftoken%3D•••%26n%3D1"],
    ["curl -s -u ann:abc a.test", "curl -s -u ann:••• a.test"],
    ["<password>abc</password>", "<password>•••</password>"],
    ["Server=db;Pwd=abc;", "Server=db;Pwd=•••;"],
    ["PASSWORD=ab,cd token=ef,user=ann", "PASSWORD=••• token=•••,user=ann"],
    ['const apiKey: string = "abc";', 'const apiKey: string = "•••";'],
    ["password: |\n  abc\nport: 1", "password: |\n  •••\nport: 1"],
    [`use npm_${"a1".repeat(18)}.`, "use •••."],
    [`Unexpected token 'a', "a1b2c3d4e5"... is not valid JSON`, "Unexpected token 'a', ••• is not valid JSON"],
    [
      "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\nDEK-Info: AES-128-CBC\n\nAAAA\n-----END",
      "-----BEGIN RSA PRIVATE KEY-----\n•••-----END",
    ],
    ["redis://:abc@cache", "redis://:•••@cache"],
    ["https://a.test/?page=2&access_token=abc#top", "https://a.test/?page=2&access_token=•••"],
    ['{"id":12345678901234567890, "password": "a\\"b c"}', '{"id":12345678901234567890, "password": "•••"}'],
    ['sent {"apiKeys":["a]","b"],"n":1} twice', 'sent {"apiKeys":•••,"n":1} twice'],
    ['{"body":"{\\"password\\":\\"a\\\\\\"b\\",\\"n\\":1}"}', '{"body":"{\\"password\\":\\"•••\\",\\"n\\":1}"}'],
    ['[["Authorization","abc"],["Accept","*/*"]]', '[["Authorization","•••"],["Accept","*/*"]]'],
    ['{"name":"Authorization","value":"abc"}', '{"name":"Authorization","value":"•••"}'],
    ['{"password":"cut sho', '{"password":"•••'],
    ["Authorization: Token abc\nAccept: */*", "Authorization: •••\nAccept: */*"],
    ["export API_KEY=abc; run --password def -v", "export API_KEY=•••; run --password ••• -v"],
    ["user: ann\npassword: hunter\nport: 1", "user: ann\npassword: •••\nport: 1"],
    ["it sent Bearer a1b2c3d4e5 and failed", "it sent Bearer ••• and failed"],
    [`use ghp_${"a1".repeat(18)}.`, "use •••."],
    [
      "-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----",
      "-----BEGIN PRIVATE KEY-----\n•••-----END PRIVATE KEY-----",
    ],
  ])("%j has its secret masked", (text, expected) => {
    expect(new Censor().text(text)).toBe(expected);
  });

  test.each([
    "https://a.test:8080/users/ann@example.test",
    "Unexpected token: end",
    "password: expected string, received number",
    "password:reset",
    "Basic authentication needs the Bearer Scheme",
    'max_tokens=4096 {"tokens":{"input":3}} {tokens: {input: 3, output: 4}}',
    '{"hasToken":true,"password":null}',
    "if (token === expected) done()",
  ])("%j stays whole", (text) => {
    expect(new Censor().text(text)).toBe(text);
  });

  test.each(["a", "\\", "://a:", 'token:["', "password=", "eyJ-", "Bearer ", " ", "curl ", "%2F", "a,"])(
    "of a million characters, all %j, is read to its end",
    (piece) => {
      const text = `token=abc ${piece.repeat(1_000_000 / piece.length)}`;
      expect(new Censor().text(text).startsWith("token=••• ")).toBe(true);
    },
  );
});

describe("a secret's copies", () => {
  test("are masked in actors' addresses, which stay apart", () => {
    const tokens = ["a1b2c3d4e5", "f6g7h8i9j0"];
    const actors = tokens.map((token) => new ActorLink(`app/${token}`, token));
    expect(masked({ tokens, actors }).actors.map(String)).toEqual(["actor app/•••", "actor app/••• 2"]);
  });

  test("are masked as bytes", () => {
    const [secret, other] = ["a1b2c3", "hello"].map((text) => new TextEncoder().encode(text));
    expect(masked({ password: "a1b2c3", sent: secret, other })).toMatchObject({ sent: "•••", other });
  });

  test("are masked in other values, in text, as numbers and as keys", () => {
    const value = { tokens: ["t0ken-one", "t0ken-two"], pin: 987654, password: "987654" };
    const copies = { note: "xt0ken-onex", sessions: { "t0ken-one": 1, "t0ken-two": 2 } };
    expect(masked({ ...value, ...copies })).toEqual({
      tokens: "•••",
      pin: "•••",
      password: "•••",
      note: "x•••x",
      sessions: { "•••": 1, "••• 2": 2 },
    });
  });

  test("are masked where the secret was a part of a text, or a key", () => {
    const value = { url: "db://ann:p%40ss1@h", authorization: "Bearer a1b2c3d4", apiKeys: { k3y1: "ann" } };
    expect(masked({ ...value, log: "p@ss1 a1b2c3d4 k3y1" }).log).toBe("••• ••• •••");
  });

  test("are not looked for inside other words, or in a name that is spared", () => {
    const censor = new Censor();
    censor.learn({ token: "draft", password: "in review" });
    censor.spare("in review");
    expect(censor.text("draft: drafting draft-2 in review")).toBe("•••: drafting draft-2 in review");
    expect(censor.value({ password: "in review" })).toEqual({ password: "•••" });
  });

  test("are gone in every spelling, for any secret", () => {
    const secrets = fc.string({ minLength: 4 }).map((text) => `S3${text}CRET`);
    const property = fc.property(secrets, (secret) => {
      const copies = [`a ${secret} b`, JSON.stringify({ secret }), `/?q=${encodeURIComponent(secret)}`];
      const value = { password: secret, copies, byKey: { [secret]: new Set([new Error(secret)]) } };
      const copy = masked(value);
      const [[key, [error]]] = Object.entries(copy.byKey);
      expect([copy.password, ...copy.copies, key, error.message].join()).not.toMatch(/S3|CRET/);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

test("with keepSecrets, only what it was told to hide is masked", () => {
  const censor = new Censor({ keepSecrets: true });
  censor.hide("/home/ann", "…");
  const value = { password: "abcd", url: "db://a:b@c", file: "/home/ann/a.ts" };
  expect(masked(value, censor)).toEqual({ ...value, file: "…/a.ts" });
});

test("secretPaths names where secrets are, and none of them", () => {
  const rows = [
    { seq: 3, payload: { token: "t0ken-one", note: "fine" } },
    { seq: 5, payload: { token: "abc", by: { "t0ken-one": { url: "db://a:b@c" } } } },
  ];
  expect(secretPaths({ headers: [["Cookie", "a=b"]] }, rows)).toEqual([
    { path: "input.headers[0][1]", seqs: [] },
    { path: "payload.token", seqs: [3, 5] },
    { path: 'payload.by["•••"].url', seqs: [5] },
  ]);
});

test.each([
  { user: "ann", pass: "Xk29-qq7Lm" },
  { pwd: "Xk29-qq7Lm" },
  { DEPLOY_TOKEN_PROD: "Xk29-qq7Lm" },
  { log: "['password' => 'Xk29-qq7Lm']" },
  { log: "\u001b[1mpassword\u001b[0m: \u001b[32m'Xk29-qq7Lm'\u001b[39m" },
])("the secret of %j is masked", (value) => {
  const censor = new Censor({ keepSecrets: false });
  censor.learn(value);
  expect(JSON.stringify(censor.value(value))).not.toContain("Xk29");
});
