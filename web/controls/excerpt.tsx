import type { ReactElement } from "react";
import type { CodeLocation } from "../../shared/machine/locate/code-location.ts";
import { CopyButton } from "./copy.tsx";

export function FileLine({ location: { file, line } }: { location: CodeLocation }): ReactElement {
  return (
    <span className="row file-line">
      <span className="grow muted">{`${file}:${line}`}</span>
      <CopyButton what="the file and line" text={() => `${file}:${line}`} />
    </span>
  );
}

export function Excerpt({ location, plain }: { location: CodeLocation; plain?: boolean }): ReactElement {
  const { firstLine, lines } = location.excerpt;
  const indent = Math.min(...lines.filter((text) => text.trim()).map((text) => text.search(/\S/)));
  const mark = plain ? "plain" : "fault";
  const numbered = lines.map((text, index) => ({ number: firstLine + index, text: text.slice(indent) }));
  return (
    <>
      {lines.length > 0 && (
        <pre className="code-block excerpt">
          {numbered.map(({ number, text }) => (
            <div key={number} data-marked={number === location.line ? mark : undefined}>
              <span>{number}</span>
              <span>{text}</span>
            </div>
          ))}
        </pre>
      )}
      <FileLine location={location} />
    </>
  );
}
