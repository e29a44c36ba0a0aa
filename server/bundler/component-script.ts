import type { Loader } from "esbuild";

export const COMPONENT_FILE = /\.(vue|svelte)$/i;

/** A comment is matched too, so that a script in one is passed over. An attribute's value may hold a `>`. */
const SCRIPT = /<!--.*?-->|(?<=^[ \t]*)<script\b((?:"[^"]*"|'[^']*'|[^>"'])*)>(.*?)<\/script>/dgms;
const SVELTE_PROP = /\bexport\s+let\s+([\w$]+)/g;

/** The scripts of a Vue or Svelte component as one module, each on the lines that it has in the file. */
export function scriptOf(component: string): { code: string; loader: Loader } {
  let code = "";
  let copiedTo = 0;
  let loader: Loader = "ts";
  for (const { 1: attributes, 2: script, indices } of component.matchAll(SCRIPT)) {
    if (script === undefined || /\btype=["'][^"']*json/.test(attributes)) continue;
    if (/\blang=["'][jt]sx/.test(attributes)) loader = "tsx";
    const [start, end] = (indices as number[][])[2];
    code += component.slice(copiedTo, start).replace(/[^\n]/g, "") + script;
    copiedTo = end;
  }
  // A prop's default says nothing of what the component is given.
  const props = Array.from(code.matchAll(SVELTE_PROP), ([, name]) => `${name} = $props();`);
  return { code: `${code}\n${props.join(" ")}`, loader };
}
