import type { ComponentProps, ReactElement } from "react";
import { go, hrefOf, type Route } from "../state/route.ts";

export function Link({ to, ...props }: { to: Route } & ComponentProps<"a">): ReactElement {
  return (
    <a
      {...props}
      href={hrefOf(to)}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        go(to);
      }}
    />
  );
}
