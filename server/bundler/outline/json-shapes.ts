import type { Shape, Spot } from "../../../shared/machine/locate/outline.ts";
import { type JsonNode, jsonMistakeIn, jsonTreeOf } from "../../../shared/values/json-text.ts";
import { firstIndex } from "../../../shared/values/sorted.ts";
import { HEADERS } from "./mask-headers.ts";
import { LONGEST_TEXT } from "./shape-reader.ts";

/** The shapes of a JSON file's values, the whole value's last. A text with a mistake has none. */
export function jsonShapes(text: string): Shape[] {
  const root = jsonMistakeIn(text) ? undefined : jsonTreeOf(text);
  const lineEnds = Array.from(text.matchAll(/\r\n?|[\n\u2028\u2029]/g), ({ index }) => index);
  const shapes: Shape[] = [];

  function spotOf({ offset }: JsonNode): Spot {
    const linesBefore = firstIndex(lineEnds.length, (index) => lineEnds[index] >= offset);
    return { file: 0, line: linesBefore + 1 };
  }

  function add(node: JsonNode, known: Partial<Shape> = {}): number {
    return shapes.push({ ...spotOf(node), ...known }) - 1;
  }

  function fieldOf(property: JsonNode): NonNullable<Shape["fields"]>[number] {
    const [key, value] = property.children as JsonNode[];
    const shape = HEADERS.test(key.value) ? add(key) : read(value);
    return { ...spotOf(key), shape, key: [key.value] };
  }

  function read(node: JsonNode): number {
    const { type, children = [] } = node;
    if (type === "object") return add(node, { fields: children.map(fieldOf) });
    if (type === "array") return add(node, { items: children.map((item) => ({ ...spotOf(item), shape: read(item) })) });
    const written = String(node.value);
    return add(node, written.length > LONGEST_TEXT ? {} : { text: [written] });
  }

  if (root) read(root);
  return shapes;
}
