/** A function's name as it was written. A bundler numbers the names that collide, as in `assign2`. */
export function unnumbered(name: string): string {
  return name.replace(/\d+$/, "");
}
