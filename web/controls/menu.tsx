import { type ReactElement, type ReactNode, useEffect, useRef } from "react";

/** A button that opens a small panel. A click on a button in it, a click elsewhere, or Escape closes it. */
export function Menu({
  label,
  className = "button",
  children,
}: {
  label: ReactNode;
  className?: string;
  children: ReactNode;
}): ReactElement {
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const close = (event: MouseEvent | KeyboardEvent): void => {
      const target = event.target as HTMLElement;
      const isInPanel = menu.current?.contains(target) && !target.closest("button");
      const stays = "key" in event ? event.key !== "Escape" : isInPanel;
      if (menu.current && !stays) menu.current.open = false;
    };
    addEventListener("click", close);
    addEventListener("keydown", close);
    return () => {
      removeEventListener("click", close);
      removeEventListener("keydown", close);
    };
  }, []);
  return (
    <details ref={menu} className="menu">
      <summary className={className}>{label}</summary>
      <div className="menu-items">{children}</div>
    </details>
  );
}
