import { useCallback, useMemo, useSyncExternalStore } from "react";

/** Whether a media query holds, as the window is resized. */
export function useMedia(query: string): boolean {
  const media = useMemo(() => matchMedia(query), [query]);
  const subscribe = useCallback(
    (changed: () => void) => {
      media.addEventListener("change", changed);
      return () => media.removeEventListener("change", changed);
    },
    [media],
  );
  return useSyncExternalStore(subscribe, () => media.matches);
}

/** In such a window, panes show less, so that the chart keeps some room. */
export function useIsShortWindow(): boolean {
  return useMedia("(height < 720px)");
}
