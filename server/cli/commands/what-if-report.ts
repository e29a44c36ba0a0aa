import type { Queries } from "../../../shared/queries/catalogue.ts";
import { runName } from "../../../shared/runs/lineage.ts";
import type { Run } from "../../../shared/runs/run.ts";
import { preview } from "../../../shared/values/preview.ts";
import { errorLine } from "../run-errors.ts";
import { line, type Piece, paint, table, WIDEST_COLUMN } from "../terminal.ts";
import { uncertainMachines } from "../uncertain.ts";

export type WhatIfOutcome = Awaited<ReturnType<Queries["whatIf"]>>;
type WhatIfChoices = Awaited<ReturnType<Queries["whatIfChoices"]>>["json"];

const MOST_VALUES = 20;
const PAYLOAD_WIDTH = 200;

export function choicesText({ at, choices, input }: WhatIfChoices): string {
  const place = at < 0 ? "at the start" : `after row ${at}`;
  const inputLine = line() + line(`The input, for --input: ${JSON.stringify(input)}`);
  if (choices.length === 0)
    return line(`No row is expected ${place}. --signal NAME adds one all the same.`) + inputLine;
  const entries = choices.map(({ number, label, description, taken, replaces, row }) => {
    const notes = [
      description,
      !taken && "would have no effect here",
      replaces !== undefined && `replaces row ${replaces}`,
    ];
    const heading = line(
      `${number}  `,
      paint("bold", label),
      paint(
        "dim",
        notes
          .filter(Boolean)
          .map((note) => `  ${note}`)
          .join(""),
      ),
    );
    return heading + line(`   ${JSON.stringify(row.payload)}`);
  });
  const hint = "Try one with --add NUMBER. Its payload is a sample, which --payload JSON replaces.";
  return line(`What could be added ${place}:`) + entries.join("") + line(paint("dim", hint)) + inputLine;
}

function rowText({ row, edit }: WhatIfOutcome["json"]): string {
  if (!row) return "";
  const payload = edit.op === "insert" ? ` ${preview(edit.row.payload, PAYLOAD_WIDTH)}` : "";
  const fates = row.fates.map(({ machine, fate, message }) =>
    line("  ", paint("blue", fate), ` (${machine}): ${message}`),
  );
  return line(`Row ${row.seq}: ${row.name}${payload}`) + fates.join("");
}

/** Each machine's state at the two ends, and below it the values of its context that differ. */
function endRows({ json, text }: WhatIfOutcome): Piece[][] {
  return Object.entries(json.machines).flatMap(([id, { context }]) => {
    const states = (["parent", "whatIf"] as const).map((side) => {
      const end = json[side].machines[id];
      return end ? `${text[side][id].state} (${end.status})` : "(no state)";
    });
    const values = context.slice(0, MOST_VALUES).map((change): Piece[] => {
      const sides = (["a", "b"] as const).map((side) =>
        side in change ? preview(change[side], WIDEST_COLUMN) : "(absent)",
      );
      return [paint("dim", `  ${change.path}`), ...sides];
    });
    const more = context.length > MOST_VALUES ? [[paint("dim", `  … ${context.length - MOST_VALUES} more`)]] : [];
    return [[id, ...states], ...values, ...more];
  });
}

function savingText(parent: Run, saved: string | null): string {
  if (saved === null) return "Nothing was saved. Add --save to keep it.";
  return saved === parent.id ? `Added to ${runName(parent)}.` : `Saved as run ${saved}`;
}

export function outcomeText(parent: Run, outcome: WhatIfOutcome, saved: string | null): string {
  const { json } = outcome;
  const names = ["", paint("blue", `A ${runName(parent)}`), paint("magenta", "B the what-if")];
  const lastRows = ["last row", ...[json.parent, json.whatIf].map(({ seq }) => (seq < 0 ? "none" : String(seq)))];
  const { error } = json.whatIf;
  const findings = json.findings.map(({ kind, message }) => line(paint("bold", kind), ": ", message));
  const isErrorTold = json.findings.some(({ kind }) => kind.endsWith("-failed"));
  return [
    line(paint("bold", `${json.note}.`)) + rowText(json),
    line(json.message) + table([names, lastRows, ...endRows(outcome)]),
    (error && !isErrorTold ? errorLine(error) : "") + findings.join("") + uncertainMachines(json.uncertain),
    line(paint("dim", savingText(parent, saved))),
  ].join(line());
}
