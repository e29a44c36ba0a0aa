import type { ReactElement } from "react";
import { FoldbackError, messageOf } from "../../shared/values/error.ts";

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new FoldbackError("JSON_INVALID", `This is not JSON: ${messageOf(error)}`);
  }
}

export function JsonField({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange(text: string): void;
}): ReactElement {
  return (
    <label className="stack">
      <span className="caption">{label}</span>
      <textarea
        className="json-field"
        rows={Math.min(14, Math.max(4, value.slice(0, 4000).split("\n").length))}
        spellCheck={false}
        value={value}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={(event) =>
          event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.currentTarget.form?.requestSubmit()
        }
      />
    </label>
  );
}
