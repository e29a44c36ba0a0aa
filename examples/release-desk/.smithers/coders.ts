// Scripted stand-ins for coding agents, so the desk runs offline. Like Smithers' command-line agents, they report what
// they say, the tools that they call, and their tokens.

type Call = {
  prompt?: string;
  taskContext?: { attempt?: number };
  onEvent?: (event: object) => void;
};

type ToolCall = { tool: string; input: object; result: string; seconds: number; fails?: boolean };
type Turn = { says: string; calls: ToolCall[]; output?: object; error?: Error };
type Script = (prompt: string, attempt: number) => Turn;

function scripted(id: string, model: string, script: Script) {
  const pace = model === "small-model" ? 0.55 : 1;
  return {
    id,
    model,
    tools: {},
    async generate({ prompt = "", taskContext, onEvent }: Call) {
      const { says, calls, output, error } = script(prompt, taskContext?.attempt ?? 1);
      const report = (action: object, rest: object) => onEvent?.({ engine: "scripted", type: "action", action, ...rest });
      report({ id: "says", kind: "note", title: "assistant" }, { phase: "completed", entryType: "message", message: says });
      let inputTokens = 2100 + 3 * prompt.length;
      for (const [index, { tool, input, result, seconds, fails }] of calls.entries()) {
        const action = { id: `call-${index}`, kind: "tool", title: tool };
        report({ ...action, detail: { input } }, { phase: "started" });
        await new Promise((done) => setTimeout(done, seconds * pace * 1000));
        report(action, { phase: "completed", message: result, ok: !fails });
        inputTokens += 900 * seconds;
      }
      const usage = { inputTokens: Math.round(inputTokens * pace), outputTokens: 60 + 210 * calls.length };
      if (error) throw Object.assign(error, { usage });
      return { output, text: JSON.stringify(output), usage, response: { modelId: model } };
    },
  };
}

export const planner = scripted("planner", "large-model", () => ({
  says: "I'll read the fix, and see what it depends on.",
  calls: [{ tool: "Bash", input: { command: "git show --stat 4be1c07" }, result: "2 files changed, 31 insertions(+)", seconds: 6 }],
  output: { steps: "1. Cherry-pick 4be1c07, which retries a dropped upload.\n2. Keep its test for the last chunk." },
}));

const backport: Script = (prompt, attempt) => {
  const branch = /onto (\S+)\./.exec(prompt)?.[1];
  const isRevision = !prompt.includes("Feedback: none");
  const pick = { tool: "Bash", input: { command: "git cherry-pick 4be1c07" }, result: "2 files changed", seconds: 3 };
  const edit = { tool: "Edit", input: { file_path: "test/upload.test.ts" }, result: "1 replacement", seconds: 4 };
  const tests = { tool: "Bash", input: { command: "npm test -- upload" }, result: "24 passed", seconds: 9 };
  if (branch === "2.4" && !isRevision && attempt === 1) {
    return { says: "Picking the fix.", calls: [pick], error: new Error("The provider closed the connection.") };
  }
  if (branch === "2.2" && isRevision) {
    const search = { tool: "Grep", input: { pattern: "lastChunk" }, result: "No matches", seconds: 2 };
    const missing = { ...edit, result: "No such file: test/upload.test.ts", fails: true };
    const error = new Error("The patch does not apply: 2.2 has no test/upload.test.ts.");
    return { says: "Adding the missing test, then running the suite.", calls: [search, missing], error };
  }
  if (branch === "2.1") {
    const details = { failureQuota: true, quotaResetAtMs: Date.now() + 3 * 3_600_000 };
    const error = Object.assign(new Error("The usage limit is reached."), { code: "AGENT_QUOTA_EXCEEDED", details });
    return { says: "Picking the fix.", calls: [pick], error };
  }
  if (isRevision) {
    const output = { summary: `${branch} retries a dropped upload, and tests the last chunk.` };
    return { says: "Adding the missing test, then running the suite.", calls: [edit, tests], output };
  }
  const output = { summary: `${branch} retries a dropped upload.` };
  return { says: "Picking the fix, then running the suite.", calls: [pick, { ...tests, result: "23 passed" }], output };
};

export const coders = {
  large: scripted("coder", "large-model", backport),
  small: scripted("coder", "small-model", backport),
};

export const reviewer = scripted("reviewer", "small-model", (prompt) => ({
  says: "Checking each branch against the plan.",
  calls: [{ tool: "Bash", input: { command: "git range-diff main...HEAD" }, result: "1 commit differs", seconds: 8 }],
  output:
    prompt.includes("last chunk") || prompt.includes("2.6 ")
      ? { accepted: true, feedback: "It matches the plan." }
      : { accepted: false, feedback: "The test for the last chunk was left out. Add it." },
}));
