// The server's token is kept in localStorage, which only this host and port can read. A cookie would go to every port.

import { sendToken } from "./worker/request.ts";

const KEY = "foldback-token";

/** Empty where this browser has never opened the printed address. */
export let token = "";

/** Moves the token from the address into storage. Called once at start-up, before the address is read. */
export function adoptToken(): void {
  const url = new URL(location.href);
  const printed = url.searchParams.get("token");
  if (printed) {
    localStorage.setItem(KEY, printed);
    url.searchParams.delete("token");
    history.replaceState(null, "", url);
  }
  token = localStorage.getItem(KEY) ?? "";
  sendToken(token);
  // Another tab has opened the printed address, with a token that this one lacks.
  addEventListener("storage", ({ key, newValue }) => {
    if (key === KEY && newValue && newValue !== token) location.reload();
  });
}
