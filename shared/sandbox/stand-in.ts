import type * as ReactModule from "react";
import type * as Zod from "zod";
import type { FoldDefinition } from "../fold/define-fold.ts";
import type { UserCodeMonitor } from "../fold/user-code-monitor.ts";
import type { InertListener } from "./inert.ts";

/** The bundle's own copies, which are the project's where it has them. */
export interface BundledLibraries {
  React: typeof ReactModule;
  renderToStaticMarkup(element: ReactModule.ReactNode): string;
  z: Pick<typeof Zod, "object" | "boolean" | "string" | "array">;
}

export interface StandInTools {
  libraries: BundledLibraries;
  listener: InertListener;
  monitor: UserCodeMonitor;
  /** Notes that the file gave a machine its sources. */
  noteFold(fold: FoldDefinition): void;
}

/** What a file gets in place of a runtime's real packages, within one import. */
export interface StandIn {
  /** Every other name is inert. */
  exports: Record<string, unknown>;
  /** What to render for an inert value that React uses as a component. Undefined outside a render. */
  asComponent?(name: string, props: object): { element: unknown } | undefined;
}

export interface StandInMaker {
  /** Its inert values go by this name. */
  name: string;
  /** The imports that get it. */
  packages: RegExp;
  create(tools: StandInTools): StandIn;
}
