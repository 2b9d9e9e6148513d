import { parseEnv } from "node:util";
import type { Entry } from "../entry.ts";
import type { Source } from "../syntax/lines.ts";
import { UNRESOLVED } from "../syntax/shell-words.ts";

export function parseEnvFile({ file, text, lineOf }: Source): Entry[] {
  const lines = text.split("\n").map((line) => /^\s*(?:export\s+)?([\w.-]+)\s*=/.exec(line)?.[1]);
  return Object.entries(parseEnv(text)).map(([key, value = ""]) => ({
    key,
    text: value,
    site: { format: "properties", file, line: lineOf(Math.max(0, lines.lastIndexOf(key))), path: [key] },
  }));
}

const INNERMOST = /\$\{(\w+)(?:(:?[-+?])((?:(?!\$\{)[^}])*))?\}|\$(\w+)/g;
const ESCAPED_DOLLAR = "\u0001";

/**
 * Compose's own substitution, from the `.env` file alone: our environment is not the one that the cluster starts in.
 * A variable with neither a value nor a default becomes `UNRESOLVED`.
 */
export function interpolate(text: string, variables: ReadonlyMap<string, Entry>): string {
  let result = text.replaceAll("$$", ESCAPED_DOLLAR);
  for (let previous = ""; previous !== result; ) {
    previous = result;
    result = result.replace(INNERMOST, (_, braced, operator = "", operand = "", bare) => {
      const value = variables.get(braced ?? bare)?.text?.replaceAll("$", UNRESOLVED);
      const isSet = value !== undefined && !(operator.startsWith(":") && value === "");
      if (operator.endsWith("+")) return isSet ? operand : "";
      if (operator.endsWith("-")) return isSet ? value : operand;
      return value ?? UNRESOLVED;
    });
  }
  return result.replaceAll(ESCAPED_DOLLAR, "$");
}
