import { useEffect, useRef } from "react";
import { create } from "zustand";

export interface Command {
  title: string;
  /** Values of `KeyboardEvent.key`. */
  keys?: string[];
  run(): void;
}

const sources = new Set<{ current: () => Command[] }>();

/** All that can be done on the present screen. */
export function currentCommands(): Command[] {
  return [...sources].reverse().flatMap(({ current }) => current());
}

/** Offers commands to the keyboard and the palette while the component is mounted. */
export function useCommands(commands: () => Command[]): void {
  const source = useRef(commands);
  source.current = commands;
  useEffect(() => {
    sources.add(source);
    return () => void sources.delete(source);
  }, []);
}

export const useOverlay = create<{ shown: "palette" | "keys" | "record" | null }>(() => ({ shown: null }));

const PRESSABLE = "button, summary";

/** What the pointer last pressed. `:focus-visible` can't tell, as any key makes it hold. */
let clicked: Element | null = null;

function onKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "k") {
    event.preventDefault();
    useOverlay.setState(({ shown }) => ({ shown: shown === "palette" ? null : "palette" }));
    return;
  }
  if (event.key === "Tab") clicked = null;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
  if (target.closest("input, textarea, select, dialog, [role=separator]")) return;
  // Space presses a button that the keyboard has reached; after a click, it plays.
  if (event.key === " " && target.matches(PRESSABLE) && target !== clicked) return;
  const command = currentCommands().find(({ keys }) => keys?.includes(event.key));
  if (!command) return;
  event.preventDefault();
  command.run();
}

addEventListener("keydown", onKey);
addEventListener(
  "pointerdown",
  ({ target }) => {
    const pressed = target as Element;
    // A dialog gives the focus back to what opened it.
    if (!pressed.closest("dialog")) clicked = pressed.closest(PRESSABLE);
  },
  { capture: true },
);
