import type { Entry } from "../entry.ts";
import type { Site } from "../profile.ts";
import type { Source } from "./lines.ts";
import { at, embeddedSource, type Origin, type Tree } from "./yaml.ts";

/** A node with the place where it was written, which after a patch need not be that of the node above it. */
export interface Located extends Origin {
  tree: Tree;
}

export function locate(tree: Tree, file: string, path: string[] = []): Located {
  return tree.origin ? { tree, ...tree.origin } : { tree, file, path };
}

export function inside(node: Located | undefined, ...keys: string[]): Located | undefined {
  return keys.reduce((parent, key) => {
    const tree = parent?.tree.fields?.get(key);
    return parent && tree && locate(tree, parent.file, [...parent.path, key]);
  }, node);
}

export const textIn = (node: Located | undefined, ...keys: string[]) => at(node?.tree, ...keys)?.text;

/** The path of an item starts anew, as its line tells which item is meant. */
export function itemsIn(node: Located | undefined, ...keys: string[]): Located[] {
  const list = inside(node, ...keys);
  return list?.tree.items?.map((item) => locate(item, list.file)) ?? [];
}

export function fieldsIn(node: Located | undefined, ...keys: string[]): [string, Located][] {
  const map = inside(node, ...keys);
  return [...(map?.tree.fields?.keys() ?? [])].map((key) => [key, inside(map, key) as Located]);
}

/** Where the keys lead, or would: the line is that of the deepest one that exists. */
export function siteIn(node: Located, ...keys: string[]): Site {
  const [key, ...rest] = keys;
  const next = key === undefined ? undefined : inside(node, key);
  if (next) return siteIn(next, ...rest);
  return { format: node.format ?? "yaml", file: node.file, line: node.tree.line, path: [...node.path, ...keys] };
}

export function isNull({ text, fields, items }: Tree): boolean {
  return text === undefined && !fields && !items;
}

/** Anything but a scalar, such as the map that `{{ name }}` parses as, is unresolved. */
export function asEntry(key: string, node: Located): Entry {
  const { text = "", fields, items } = node.tree;
  return { key, text: fields || items ? null : text, site: siteIn(node) };
}

/** The scalar at a path, unless it is absent or null. */
export function entryIn(node: Located | undefined, ...keys: string[]): Entry | undefined {
  const found = inside(node, ...keys);
  return found && !isNull(found.tree) ? asEntry(keys.join("."), found) : undefined;
}

export function entriesIn(node: Located | undefined, ...keys: string[]): Entry[] {
  return fieldsIn(node, ...keys).map(([key, field]) => asEntry(key, field));
}

export const sourceIn = ({ file, tree }: Located): Source => embeddedSource(file, tree);

/** The node as it can be put into another tree, where it still tells its place. */
export function detached({ tree, ...origin }: Located): Tree {
  return { ...tree, origin };
}
