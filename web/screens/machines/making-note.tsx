import type { ReactElement } from "react";
import { sayMaking } from "../../../shared/analysis/say-making.ts";
import type { Making } from "../../../shared/sandbox/lifted-machines.ts";
import { SentenceText } from "../../controls/sentence.tsx";

export function MakingNote({ making }: { making: Making }): ReactElement {
  return (
    <p className="card" data-tone={making.isPartial ? "warn" : undefined} role="note">
      <SentenceText text={sayMaking(making)} />
    </p>
  );
}
