import { Check, Copy } from "lucide-react";
import { type ReactElement, useState } from "react";
import { toastFailure } from "./toast.tsx";

export function CopyButton({ what, text }: { what: string; text(): string | Promise<string> }): ReactElement {
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(await text());
    setCopied(true);
    setTimeout(setCopied, 1200, false);
  };
  return (
    <button
      type="button"
      className="copy"
      aria-label={`Copy ${what}`}
      title={`Copy ${what}`}
      onClick={() => copy().catch(toastFailure)}
    >
      {copied ? <Check size={13} className="good" /> : <Copy size={13} />}
    </button>
  );
}

export function CommandLine({ command }: { command: string }): ReactElement {
  return (
    <div className="row code-block command">
      <code className="grow">{command}</code>
      <CopyButton what="the command" text={() => command} />
    </div>
  );
}
