import type { ReactElement, ReactNode } from "react";

export function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <section className="stack">
      <div className="row">
        <h3 className="caption grow clip">{title}</h3>
        {action}
      </div>
      {children}
    </section>
  );
}
