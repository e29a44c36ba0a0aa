import { useRef } from "react";
import { toastFailure } from "../../controls/toast.tsx";

/** Gives a click handler for some work. It ignores the second click of a double click, and any during the work. */
export function useOneAtATime(): (work: () => Promise<void>) => (click?: { detail: number }) => void {
  const isBusy = useRef(false);
  return (work) => (click) => {
    if (isBusy.current || (click?.detail ?? 0) > 1) return;
    isBusy.current = true;
    work()
      .catch(toastFailure)
      .finally(() => {
        isBusy.current = false;
      });
  };
}
