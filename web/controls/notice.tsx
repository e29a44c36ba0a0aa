import { LoaderCircle, TriangleAlert } from "lucide-react";
import type { ReactElement, ReactNode } from "react";

interface NoticeProps {
  title: string;
  kind?: "loading" | "failed";
  children?: ReactNode;
  action?: ReactNode;
}

/** Fills a pane that has nothing else to show: what is happening, and what to do next. */
export function Notice({ title, kind, children, action }: NoticeProps): ReactElement {
  return (
    <div className="notice" role={kind === "failed" ? "alert" : "status"}>
      {kind === "loading" && <LoaderCircle className="spinner" size={20} />}
      {kind === "failed" && <TriangleAlert className="bad" size={22} />}
      <h2 className={kind === "loading" ? "muted" : undefined}>{title}</h2>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}
