import type { SyntaxTree } from "./slice/syntax-tree.ts";

/** esbuild numbers a name that another part of the bundle has too. This finds what the user wrote. */
export class WrittenNames {
  private words: Set<string> | undefined;

  /** `ownTexts` gives the user's files. It is slow, and called only where a name ends in a digit. */
  constructor(private readonly ownTexts: () => string[]) {}

  /** `md52` may have been `md5` or `md`. A name that the user never wrote stays as it is. */
  of(name: string): string {
    if (!/\d$/.test(name)) return name;
    this.words ??= new Set(
      this.ownTexts()
        .join(" ")
        .match(/[\w$]+/g),
    );
    let written = name;
    while (!this.words.has(written) && /\d$/.test(written)) written = written.slice(0, -1);
    return this.words.has(written) ? written : name;
  }

  renamedIn(tree: SyntaxTree): [bundled: string, written: string][] {
    const names = new Set(tree.allUnder(tree.root).flatMap((node) => (node.type === "Identifier" ? node.name : [])));
    const pairs = [...names].map((name): [string, string] => [name, this.of(name)]);
    return pairs.filter(([bundled, written]) => bundled !== written);
  }
}
