// The browser's worker for workflow code. The server sends it with a policy that allows only the read routes.
import type { Transport } from "../../../shared/queries/worker/reads.ts";
import { serve } from "../../../shared/queries/worker/serve.ts";
import { offline, refusal, request, requestText, requestTextSync, sendToken } from "./request.ts";

const pathOf = (route: string, query: string): string => `/api/read/${route}?q=${encodeURIComponent(query)}`;

async function* linesOf(response: Response): AsyncGenerator<string> {
  const reader = (response.body as ReadableStream).pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  try {
    for (;;) {
      const { done, value } = await reader.read().catch(() => Promise.reject(offline()));
      if (done) return;
      const [first, ...rest] = value.split("\n");
      const lines = [partial + first, ...rest];
      partial = lines.pop() as string;
      yield* lines;
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}

const transport: Transport = {
  read: (route, query) => requestText(pathOf(route, query)),
  readSync: (route, query) => requestTextSync(pathOf(route, query)),
  // This worker may only read, so the page sends them on.
  keep: (summaries) => respond({ summaries }),
  async *pages(run, fromPage, lastSeq) {
    const range = lastSeq === undefined ? `from=${fromPage}` : `last=${lastSeq}`;
    let ended = false;
    for await (const line of linesOf(await request(`/api/read/rows?run=${encodeURIComponent(run)}&${range}`))) {
      if (line.startsWith("error ")) throw refusal(line.slice("error ".length));
      ended = line === "end";
      if (!ended) yield line;
    }
    if (!ended) throw offline();
  },
};

// The page names its worker with the read-only token.
sendToken(self.name);
const respond = postMessage as (message: unknown) => void;
// biome-ignore lint/security/noGlobalEval: running the workflow's bundle is what this worker is for.
const handle = serve(transport, eval, (response) => respond(response));
addEventListener("message", ({ data }) => handle(data));
// A promise that the workflow's code leaves rejected is no reason to stop.
addEventListener("unhandledrejection", (event) => event.preventDefault());
