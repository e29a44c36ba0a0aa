import { Check, Copy } from "lucide-react";
import { type ReactElement, useState } from "react";
import { numbered } from "./numbered.ts";
import { toastFailure } from "./toast.tsx";

interface CommandLineProps {
  command: string;
  isTemplate?: boolean;
  /** What the copy button calls it. */
  what?: string;
}

interface CopyButtonProps {
  what: string;
  text(): string | Promise<string>;
  /** Has its name beside the icon. */
  isLabelled?: boolean;
}

/** Made once, so that React passes it by at each step. */
const COPY_ICON = <Copy size={13} />;

export function CopyButton({ what, text, isLabelled }: CopyButtonProps): ReactElement {
  const [copied, setCopied] = useState(false);
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(await text());
    setCopied(true);
    setTimeout(setCopied, 1200, false);
  };
  return (
    <button
      type="button"
      className={isLabelled ? "button small" : "copy"}
      aria-label={`Copy ${what}`}
      title={`Copy ${what}`}
      onClick={() => copy().catch(toastFailure)}
    >
      {copied ? <Check size={13} className="good" /> : COPY_ICON}
      {isLabelled && `Copy ${what}`}
    </button>
  );
}

const PLACEHOLDER = /(<[^<>]+>)/;

export function CommandLine({ command, isTemplate, what = "the command" }: CommandLineProps): ReactElement {
  const pieces = numbered(isTemplate ? command.split(PLACEHOLDER) : [command]);
  return (
    <div className="row code-block command">
      <code className="grow">
        {pieces.map(({ item, key }) => (key % 2 === 1 ? <mark key={key}>{item}</mark> : item))}
      </code>
      <CopyButton what={what} text={() => command} />
    </div>
  );
}
