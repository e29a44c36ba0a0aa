// The files of this folder are built into scripts of their own, in dist/modules. See platform/pure-modules.ts.

/** What a function returns where it can't give the platform's own answer. Its caller then gets an inert value. */
export const INEXACT = Symbol.for("foldback.inexact");
