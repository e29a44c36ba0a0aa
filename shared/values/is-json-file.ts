export function isJsonFile(path: string): boolean {
  return /\.json$/i.test(path);
}
