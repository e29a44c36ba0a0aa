import { expect, test } from "vitest";
import { scratchProject } from "../../e2e/support/projects.ts";
import { buildBundle } from "./bundle.ts";
import { BundleInputs } from "./bundle-inputs.ts";
import { outlineOf } from "./outline/outline.ts";

const bundleOf = (files) => buildBundle(scratchProject(files), "m.ts", [], new BundleInputs());

test("excerpts come from each file as it was written", async () => {
  const files = {
    "m.ts": 'import "./plain.ts"; import "./common.cjs"; import "./tool.cjs";\nconsole.log(import.meta.url);\n',
    "plain.ts": "console.log(1); // no line end",
    "common.cjs": "console.log(__dirname);\r\n",
    "tool.cjs": "#!/usr/bin/env node\nconsole.log(__filename);\n",
  };
  const { bundle, sourceMap } = await bundleOf(files);
  const shown = outlineOf(bundle.code, sourceMap).files.map(({ path, text }) => [path, text]);
  expect(Object.fromEntries(shown)).toEqual(files);
});

test.each(["1", "import.meta.url"])("a file that ends too early is blamed at its own last line (%s)", async (value) => {
  await expect(bundleOf({ "m.ts": `export default [\n${value},` })).rejects.toThrow("m.ts:2: Unexpected end of file.");
});
