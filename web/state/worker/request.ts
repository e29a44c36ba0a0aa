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

export async function request(path: string, init?: RequestInit): Promise<Response> {
  const response = await send(path, init).catch(() => Promise.reject(offline()));
  if (!response.ok) throw refusal(await response.text());
  return response;
}

export async function requestText(path: string, init?: RequestInit): Promise<string> {
  return (await request(path, init)).text().catch(() => Promise.reject(offline()));
}
