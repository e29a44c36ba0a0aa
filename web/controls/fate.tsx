import type { ReactElement } from "react";
import type { Fate } from "../../shared/replay/fate.ts";

export type Tone = "good" | "first" | "warn" | "bad" | "muted";

/** Each fate has a shape of its own, as colour is never the only signal. */
export const FATE_LOOKS: Record<Fate, { tone: Tone; shape: "dot" | "ring" | "square" | "diamond" | "cross" | "dash" }> =
  {
    failed: { tone: "bad", shape: "square" },
    moved: { tone: "good", shape: "dot" },
    updated: { tone: "first", shape: "diamond" },
    blocked: { tone: "warn", shape: "square" },
    ignored: { tone: "warn", shape: "ring" },
    late: { tone: "warn", shape: "dash" },
    invalid: { tone: "bad", shape: "cross" },
    skipped: { tone: "muted", shape: "ring" },
    unread: { tone: "muted", shape: "dash" },
  };

/** Centred on the origin. The first three are filled. */
export const SHAPES = {
  dot: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  square: "M-3.3-3.3h6.6v6.6h-6.6z",
  diamond: "M0-4.2L4.2 0L0 4.2L-4.2 0z",
  ring: "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  cross: "M-3.5-3.5l7 7m0-7l-7 7",
  dash: "M-4 0h8",
};

export const isFilled = (shape: keyof typeof SHAPES): boolean => ["dot", "square", "diamond"].includes(shape);

export function FateMark({ fate }: { fate: Fate }): ReactElement {
  const { tone, shape } = FATE_LOOKS[fate];
  return (
    <svg className={tone} width="9" height="9" viewBox="-5 -5 10 10" aria-hidden="true" style={{ flex: "none" }}>
      <path
        d={SHAPES[shape]}
        stroke="currentColor"
        strokeWidth="1.6"
        fill={isFilled(shape) ? "currentColor" : "none"}
      />
    </svg>
  );
}
