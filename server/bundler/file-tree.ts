/**
 * Where the project's files are read from. Everything goes by its path in the user's checkout, so that code sees the
 * same `import.meta` and working directory in any tree.
 */
export interface FileTree {
  /** Where the content of the checkout's path lies. */
  onDisk(path: string): string;
  /** The reverse. */
  inCheckout(path: string): string;
}

export const WORKING_TREE: FileTree = { onDisk: (path) => path, inCheckout: (path) => path };
