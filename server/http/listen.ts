import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { codeOf, FoldbackError, messageOf } from "../../shared/values/error.ts";
import type { Project } from "../project/project.ts";
import { createApp } from "./app.ts";
import { recordPath } from "./record-route.ts";
import { userToken } from "./token.ts";

const DEFAULT_PORT = 4816;
const PORTS_TRIED = 50;

export interface ServerAddresses {
  /** With the token. */
  page: string;
  /** For `recordTo`. */
  record: string;
}

/** Serves the project on loopback. Without a port, it takes the next free one. */
export async function listen(project: Project, asked: number | undefined): Promise<ServerAddresses> {
  const token = userToken();
  const server = createAdaptorServer({ fetch: createApp(project, token).fetch }) as Server;
  for (let port = asked ?? DEFAULT_PORT; ; port++) {
    try {
      await once(server.listen(port, "127.0.0.1"), "listening");
      const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
      return { page: `${origin}/?token=${token}`, record: origin + recordPath(token, project) };
    } catch (error) {
      const isInUse = codeOf(error) === "EADDRINUSE";
      const mayTryNext = asked === undefined && port < DEFAULT_PORT + PORTS_TRIED;
      if (isInUse && mayTryNext) continue;
      const reason = isInUse ? "is in use" : `can't be opened (${messageOf(error)})`;
      throw new FoldbackError(
        "PORT_UNAVAILABLE",
        `Port ${port} ${reason}. Choose another, or --port 0 for any free one.`,
      );
    }
  }
}
