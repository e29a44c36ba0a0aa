import type { ViteDevServer, WebSocketClient } from "vite";
import type { VitePageSettings } from "../../shared/runtimes/actors/senders/vite-page.ts";
import { messageOf } from "../../shared/values/error.ts";
import { remembered } from "../../shared/values/groups.ts";
import { Intake } from "../sources/own/incoming/intake.ts";
import { storeAbandoned } from "../sources/own/incoming/spooled-sender.ts";
import type { OwnStore } from "../sources/own/store.ts";
import { receiveUntrusted } from "./untrusted.ts";

/** Stores what the dev server's pages send. A page's runs end when its socket closes. Gives what ends them all. */
export function receiveFromPages(server: ViteDevServer, store: OwnStore, settings: VitePageSettings): () => void {
  const intakes = new Map<WebSocketClient, Intake>();
  const warn = (text: string): void => server.config.logger.warnOnce(`foldback: ${text}`);

  function close(page: WebSocketClient): void {
    try {
      intakes.get(page)?.close();
    } catch (error) {
      warn(messageOf(error));
    }
    intakes.delete(page);
  }

  function intakeOf(page: WebSocketClient): Intake {
    return remembered(intakes, page, () => {
      page.socket.once("close", () => close(page));
      return new Intake(store);
    });
  }

  const told = new WeakMap<WebSocketClient, Set<string | null>>();
  server.ws.on(settings.messagesEvent, (sent: unknown, page) => {
    try {
      const refusedRuns = remembered(told, page, () => new Set());
      for (const { run, message } of receiveUntrusted(intakeOf(page), [sent].flat())) {
        if (!refusedRuns.has(run)) page.send(settings.warningEvent, `A recording was refused. ${message}`);
        refusedRuns.add(run);
      }
    } catch (error) {
      warn(messageOf(error));
    }
  });
  storeAbandoned(store);
  return () => {
    for (const page of intakes.keys()) close(page);
    store.close();
  };
}
