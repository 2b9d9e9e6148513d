import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path inside the installed package. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../${relative}`, import.meta.url));
}

export const TOOL_VERSION: string = JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version;
