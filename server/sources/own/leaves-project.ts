/** Whether a path that should be relative to the project's root could lead out of it. */
export function leavesProject(path: string): boolean {
  const isAbsolute = /^([\\/]|[a-z]:)/i.test(path);
  return isAbsolute || path.split(/[\\/]/).includes("..");
}
