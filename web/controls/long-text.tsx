import { memo, type ReactElement } from "react";
import { characterStart } from "../../shared/values/text-cuts.ts";
import { numbered } from "./numbered.ts";

const BLOCK = 20_000;

/** Each ends with a line, or failing that with a word. */
function blocksOf(text: string): string[] {
  const blocks: string[] = [];
  let start = 0;
  while (text.length - start > BLOCK) {
    const most = text.slice(start, characterStart(text, start + BLOCK));
    const length = most.lastIndexOf("\n") + 1 || most.lastIndexOf(" ") + 1 || most.length;
    blocks.push(most.slice(0, length));
    start += length;
  }
  return [...blocks, text.slice(start)];
}

/** A text of any length. All of it is in the page, to be found and selected, but only what is in view is laid out. */
export const LongText = memo(function LongText({ text }: { text: string }): ReactElement {
  return (
    <>
      {numbered(blocksOf(text)).map(({ item, key }) => (
        <div key={key} className="text-block">
          {item}
        </div>
      ))}
    </>
  );
});
