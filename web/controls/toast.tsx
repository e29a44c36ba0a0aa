import type { ReactElement } from "react";
import { create } from "zustand";
import { messageOf } from "../../shared/values/error.ts";

const useToast = create<{ message: string | null; failed: boolean }>(() => ({ message: null, failed: false }));
let timer: ReturnType<typeof setTimeout> | undefined;

/** Tells the result of something that the user did, where no pane shows it. */
export function toast(message: string, failed = false): void {
  useToast.setState({ message, failed });
  clearTimeout(timer);
  timer = setTimeout(() => useToast.setState({ message: null }), failed ? 9000 : 3000);
}

export function toastFailure(error: unknown): void {
  toast(messageOf(error), true);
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
