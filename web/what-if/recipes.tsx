import type { ReactElement } from "react";
import type { Recipe } from "../../shared/analysis/commands.ts";
import { CommandLine } from "../controls/copy.tsx";
import { numbered } from "../detail/verdict-card.tsx";

/** Smithers commands that do the same for real. They are only ever shown. */
export function Recipes({ title, recipes }: { title: string; recipes: Recipe[] }): ReactElement | null {
  if (recipes.length === 0) return null;
  return (
    <details className="card">
      <summary className="muted">{title}</summary>
      {recipes.map((recipe) => (
        <div key={recipe.title} className="stack" style={{ marginTop: 8 }}>
          <span>{recipe.title}.</span>
          {numbered(recipe.lines).map(({ item, key }) => (
            <CommandLine key={key} command={item} />
          ))}
        </div>
      ))}
    </details>
  );
}
