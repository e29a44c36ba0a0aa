import type { ReactElement } from "react";
import type { Recipe } from "../../../shared/replay/runtime.ts";
import { CommandLine } from "../../controls/copy.tsx";
import { numbered } from "../../controls/numbered.ts";

/** Smithers commands that do the same for real. They are only ever shown. */
export function RecipeList({ recipes }: { recipes: Recipe[] }): ReactElement[] {
  return recipes.map(({ title, lines }) => (
    <div key={title} className="stack recipe">
      <span>{title}.</span>
      {numbered(lines).map(({ item, key }) => (
        <CommandLine key={key} command={item} />
      ))}
    </div>
  ));
}
