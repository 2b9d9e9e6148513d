import { isAbsolute, relative } from "node:path";

/** A path as a person would type it from `cwd`. */
export function shownPath(path: string, cwd: string): string {
  const inside = relative(cwd, path);
  return inside.startsWith("..") || isAbsolute(inside) ? path : inside || ".";
}
