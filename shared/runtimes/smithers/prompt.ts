import type { ReactElement, ReactNode } from "react";
import type { BundledLibraries } from "../../sandbox/stand-in.ts";
import { INERT_CLOSE, INERT_OPEN } from "../../values/inert-mark.ts";

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", quot: '"', "#x27": "'", amp: "&" };

/** Stands in a prompt for a text that a replay can't know. */
export function unknownText(name: string): string {
  return INERT_OPEN + name + INERT_CLOSE;
}

/** The text that Smithers makes of a task's children. */
export function promptText(content: unknown, { React, renderToStaticMarkup }: BundledLibraries): string {
  if (typeof content === "string") return content;
  // An inert value, or one that a function child gave back.
  if (typeof content === "function") return String(content);
  const takesProps = React.isValidElement(content) && content.type !== React.Fragment;
  const given = { schema: unknownText("Smithers' example of the output"), components: {} };
  const element = takesProps ? React.cloneElement(content as ReactElement, given) : (content as ReactNode);
  return renderToStaticMarkup(React.createElement(React.Fragment, null, element))
    .replace(/&(lt|gt|quot|#x27|amp);/g, (_, name) => ENTITIES[name])
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
