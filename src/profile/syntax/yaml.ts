import type { Entry } from "../entry.ts";
import type { Site } from "../profile.ts";
import type { Source } from "./lines.ts";

/** A YAML node with aliases and merge keys resolved. Scalars stay text, as Kafka receives them. A null has only a line. */
export interface Tree {
  line: number;
  text?: string;
  items?: Tree[];
  fields?: Map<string, Tree>;
  /** A literal block: its text starts on the next line, and keeps the file's lines. */
  block?: boolean;
  tag?: string;
  /** Of a node that a patch brought from elsewhere. The nodes below it are in that place too. */
  origin?: Origin;
  /** Of a resource: a change to it that could not be applied, so that none of its values is known. */
  doubt?: { reason: string; site: Site };
}

export interface Origin {
  file: string;
  path: string[];
  /** Absent for YAML. */
  format?: Site["format"];
}

export function at(tree: Tree | undefined, ...path: string[]): Tree | undefined {
  return path.reduce((node, key) => node?.fields?.get(key), tree);
}

/** Anything but a scalar, such as the map that `{{ name }}` parses as, is unresolved. */
function entryOf(key: string, tree: Tree, site: Site): Entry {
  return { key, text: tree.fields || tree.items ? null : (tree.text ?? ""), site };
}

/** The scalar at a path, unless it is absent or null. */
export function entryAt(root: Tree, file: string, ...path: string[]): Entry | undefined {
  const tree = at(root, ...path);
  if (!tree || (tree.text === undefined && !tree.fields && !tree.items)) return undefined;
  return entryOf(path.join("."), tree, { format: "yaml", file, line: tree.line, path });
}

/** The members of the map at a path. */
export function entriesAt(root: Tree, file: string, ...path: string[]): Entry[] {
  return [...(at(root, ...path)?.fields ?? [])].map(([key, tree]) =>
    entryOf(key, tree, { format: "yaml", file, line: tree.line, path: [...path, key] }),
  );
}

/** A file that a scalar holds. */
export function embeddedSource(file: string, { text = "", line, block }: Tree): Source {
  return { file, text: text.replace(/\r\n?/g, "\n"), lineOf: (index) => (block ? line + 1 + index : line) };
}

/** A tree's keys and values, one to a line, for searching. What aliases repeat comes once. */
export function outlineOf(root: Tree): string {
  const seen = new Set<unknown>();
  function linesOf({ text = "", fields, items }: Tree): string {
    const members = fields ?? items;
    if (!members) return `${text}\n`;
    if (seen.has(members)) return "\n";
    seen.add(members);
    return `\n${items?.map(linesOf).join("") ?? [...(fields ?? [])].map(([key, field]) => `${key}: ${linesOf(field)}`).join("")}`;
  }
  return linesOf(root);
}
