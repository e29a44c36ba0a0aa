import type { ReactElement, ReactNode } from "react";
import { create } from "zustand";
import { problemOf } from "../../shared/values/error.ts";
import { ProblemText } from "./sentence.tsx";

const useToast = create<{ message: ReactNode; failed: boolean }>(() => ({ message: null, failed: false }));
let timer: ReturnType<typeof setTimeout> | undefined;

/** Tells the result of something that the user did, where no pane shows it. */
export function toast(message: ReactNode, failed = false): void {
  useToast.setState({ message, failed });
  clearTimeout(timer);
  timer = setTimeout(() => useToast.setState({ message: null }), failed ? 9000 : 3000);
}

export function toastFailure(error: unknown): void {
  toast(<ProblemText problem={problemOf(error)} />, true);
}

export function Toast(): ReactElement {
  const { message, failed } = useToast();
  return (
    <div className="toast" role="status">
      {message && (
        <p className="card" data-tone={failed ? "bad" : undefined}>
          {message}
        </p>
      )}
    </div>
  );
}
