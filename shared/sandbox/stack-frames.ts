/** The bundle's name in a stack trace. */
export const BUNDLE_URL = "foldback-bundle.js";

/** The lines and columns of the bundle that an error passed through, innermost first. */
export function stackFramesOf(thrown: unknown): number[][] {
  const { stack, line, column, sourceURL } = Object(thrown);
  // WebKit gives evaluated code no URL and no positions in a stack. It puts the innermost position on the error.
  const hasBareFrames = /@$/m.test(String(stack));
  if (hasBareFrames && !sourceURL && Number.isInteger(line) && Number.isInteger(column)) return [[line, column]];
  const frames = String(stack).matchAll(new RegExp(`${BUNDLE_URL}:(\\d+):(\\d+)`, "g"));
  return Array.from(frames, ([, line, column]) => [Number(line), Number(column)]);
}
