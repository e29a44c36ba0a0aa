import { preferences } from "../state/preferences.ts";

export const THEMES = ["light", "dark", "system"];

export function setTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
  preferences.setItem("theme", theme);
}

export function restoreTheme(): void {
  setTheme(preferences.getItem("theme") ?? "system");
}
