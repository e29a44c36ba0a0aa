import { spawn } from "node:child_process";
import { once } from "node:events";
import { isatty } from "node:tty";

export type CommandEnd = { code: number; signal: null } | { code: null; signal: NodeJS.Signals };

const SIGNALS: NodeJS.Signals[] = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR2"];
/** A terminal sends these to the command as well, and many programs take a second one as an order to quit at once. */
const FROM_KEYS = ["SIGINT", "SIGQUIT"];

/** Runs a command on our own streams, and passes signals on to it. Rejects if it can't be started. */
export async function runCommand([name, ...args]: string[], env: NodeJS.ProcessEnv): Promise<CommandEnd> {
  const child = spawn(name, args, { stdio: "inherit", env });
  const hasTerminal = [0, 1, 2].some(isatty);
  function passOn(signal: NodeJS.Signals): void {
    if (!(hasTerminal && FROM_KEYS.includes(signal))) child.kill(signal);
  }
  for (const signal of SIGNALS) process.on(signal, passOn);
  try {
    const [code, signal] = await once(child, "exit");
    return { code, signal };
  } finally {
    for (const signal of SIGNALS) process.off(signal, passOn);
  }
}
