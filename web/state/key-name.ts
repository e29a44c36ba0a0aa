const KEY_NAMES: Record<string, string> = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  " ": "Space",
  PageUp: "Page Up",
  PageDown: "Page Down",
};

/** What the page and the manual call a value of `KeyboardEvent.key`. */
export function keyName(key: string): string {
  return KEY_NAMES[key] ?? key;
}
