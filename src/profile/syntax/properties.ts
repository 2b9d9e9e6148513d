import dotProperties, { type Pair } from "dot-properties";
import type { Entry } from "../entry.ts";
import { lineFinder, type Source } from "./lines.ts";

/** A Java properties file's entries, in order and with duplicates. */
export function parseProperties(source: Source): Entry[] {
  const lineAt = lineFinder(source);
  const pairs = dotProperties.parseLines(source.text, true).filter(({ type }) => type === "PAIR") as Required<Pair>[];
  return pairs.map(({ key, value, range }) => ({
    key,
    text: value,
    site: { format: "properties", file: source.file, line: lineAt(range[0]), path: [key] },
  }));
}

/** Any text parses as properties, so prose, code and nested formats have to be told apart by their looks. */
export function looksLikeProperties(entries: readonly Entry[], text: string): boolean {
  if (/^[^#!=\n]*\{[ \t]*$|^[ \t]*<\??\w/m.test(text)) return false;
  if ((text.match(/^[ \t]*\[[^\]\n]*\][ \t]*$/gm) ?? []).length > 1) return false;
  const plausible = entries.filter(({ key }) => /^(acks|retries|listeners|[\w%-]+[.[][\w.[\]-]+)$/.test(key));
  return plausible.length * 2 >= entries.length;
}
