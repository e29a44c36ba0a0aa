import { useCallback, useInsertionEffect, useRef } from "react";

/** A function that never changes and calls the latest `callback`, so handing it down re-renders nothing. */
export function useStable<Args extends unknown[]>(callback: (...args: Args) => void): (...args: Args) => void {
  const latest = useRef(callback);
  useInsertionEffect(() => {
    latest.current = callback;
  });
  return useCallback((...args) => latest.current(...args), []);
}
