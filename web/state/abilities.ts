/** What this page can do. A component asks for the ability that it needs, and never how the page was opened. */
export interface Abilities {
  /** List the project's runs and machines, open them, and notice when they change. */
  browse: boolean;
  /** Work out new answers, such as a what-if or the rest of a long value, and not only show stored ones. */
  replay: boolean;
  /** Write to Foldback's own store. */
  save: boolean;
  /** Keep the theme and the panes' sizes for the next visit. */
  remember: boolean;
}

const granted: Abilities = { browse: false, replay: false, save: false, remember: false };

export const can: Readonly<Abilities> = granted;

/** Called once at start-up, before anything is drawn. */
export function grant(abilities: Abilities): void {
  Object.freeze(Object.assign(granted, abilities));
}
