// A scripted agent. It reports its words twice, as Smithers' command-line agents do, and calls one of Smithers' own tools.
import { defineTool } from "smithers-orchestrator";
import { z } from "zod";

const lookUp = defineTool({
  name: "lookUp",
  schema: z.object({ word: z.string(), apiKey: z.string() }),
  execute: async ({ word }) => ({ found: word.length }),
});

export const writer = {
  id: "writer",
  model: "small-model",
  tools: { lookUp },
  async generate({ prompt = "", taskContext, onEvent, onStdout }: any) {
    const take = process.env.TAKE ?? "1";
    const words = `Take ${take}: \u001b[31m<b>writing</b>\u001b[0m.`;
    const report = (action: object, rest: object) => onEvent?.({ engine: "scripted", type: "action", action, ...rest });
    report({ id: "r", kind: "reasoning", title: "reasoning" }, { phase: "completed", message: "Short is best." });
    report({ id: "n", kind: "note", title: "assistant" }, { phase: "updated", entryType: "message", message: words });
    onStdout?.(words.slice(0, 5));
    onStdout?.(words.slice(5));
    await lookUp.execute({ word: "fold", apiKey: "hunter2-hunter2" }, { toolCallId: "1", messages: [] });
    await new Promise((done) => setTimeout(done, 120));
    const usage = { inputTokens: 1000 * Number(take), outputTokens: 10 * Number(take) };
    if (prompt.includes("Caption") && taskContext.attempt === 1) throw Object.assign(new Error("Too long."), { usage });
    const output = { text: `take ${take}` };
    return { output, text: JSON.stringify(output), usage, response: { modelId: "small-model" } };
  },
};
