/** Where a run's project lies, as a command that the user pastes must put it. */
export interface RunSite {
  /** The way from the user's folder to the project's root. Null where there is none to go. */
  folder: string | null;
  /** The workflow's path as the engine expects it, from the project's root. */
  workflow: string;
  /** The folder that the run's tools worked in is not this project's. */
  hasLostRoot: boolean;
  /**
   * Null where the run was made here. `elsewhere`: only its record is here, and it lives on in `from`. `moved`: the
   * project itself came from there. `moved-repository`: so did the repository around it.
   */
  move: { kind: "elsewhere" | "moved" | "moved-repository"; from: string } | null;
}
