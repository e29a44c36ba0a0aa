const MOST_LINES = 3;
const LONGEST_TEXT = 400;

const graphemes = new Intl.Segmenter();

/** Breaks after a space or separator where it can. The last line ends in an ellipsis if text is left over. */
export function wrap(text: string, width: number, measure: (text: string) => number): string[] {
  const flat = text.slice(0, LONGEST_TEXT).replace(/\s+/g, " ");
  if (measure(flat) <= width) return [flat];
  const lines = [""];
  for (const { segment } of graphemes.segment(flat)) {
    const line = lines.pop() as string;
    if (measure(line + segment) <= width) lines.push(line + segment);
    else if (lines.length === MOST_LINES - 1) return [...lines, `${line.trimEnd()}…`];
    else {
      const cut = /^.{6,}[ _./-]/.exec(line)?.[0].length ?? line.length;
      lines.push(line.slice(0, cut), line.slice(cut) + segment);
    }
  }
  return lines;
}
