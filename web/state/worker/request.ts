import { errorOf, FoldbackError } from "../../../shared/values/error.ts";

export function offline(): FoldbackError {
  return new FoldbackError(
    "OFFLINE",
    "The connection to Foldback was lost. It is tried again until the server is back.",
  );
}

/** The server names a failure in JSON, and a guard's refusal in plain text. */
export function refusal(body: string): FoldbackError {
  return body.startsWith("{") ? errorOf(JSON.parse(body)) : new FoldbackError("REQUEST_REFUSED", body);
}

// Taken now, as the sandbox replaces the worker's own with an inert one.
const send = fetch;

let authorization = "";

/** Called once at start-up, by the page and by each worker. */
export function sendToken(token: string): void {
  authorization = `Bearer ${token}`;
}

export async function request(
  path: string,
  init: RequestInit & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const headers = { ...init.headers, Authorization: authorization };
  const response = await send(path, { ...init, headers }).catch(() => Promise.reject(offline()));
  if (!response.ok) throw refusal(await response.text());
  return response;
}

export async function requestText(...sent: Parameters<typeof request>): Promise<string> {
  const response = await request(...sent);
  return response.text().catch(() => Promise.reject(offline()));
}

/** Blocks until the answer is there, which only a worker may do. */
export function requestTextSync(path: string): string {
  const sent = new XMLHttpRequest();
  sent.open("GET", path, false);
  sent.setRequestHeader("Authorization", authorization);
  sent.send();
  if (sent.status !== 200) throw refusal(sent.responseText);
  return sent.responseText;
}
