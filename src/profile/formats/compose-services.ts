import type { Document } from "../document.ts";
import { byKey, type Entry } from "../entry.ts";
import type { Site } from "../profile.ts";
import type { Source } from "../syntax/lines.ts";
import { UNRESOLVED } from "../syntax/shell-words.ts";
import { at, embeddedSource, entriesAt, parseYaml, type Tree } from "../syntax/yaml.ts";
import { refuse } from "../value.ts";
import { interpolate, parseEnvFile } from "./compose-variables.ts";

/** A Compose service after `extends`, override files and variables. */
export interface Service {
  name: string;
  image?: Entry;
  replicas?: Entry;
  environment: Map<string, Entry>;
  /** Its entrypoint and command, word by word or as whole scripts. */
  command: Source[];
  /** Host paths by the container's path. */
  mounts: Map<string, string>;
  /** Where part of its environment is in a file that could not be read. */
  unreadAt?: Site;
  /** Where a new variable would go. */
  site: Site;
  document: Document;
}

interface Layer {
  name: string;
  tree: Tree;
  file: string;
}

const MAX_EXTENDS = 10;

export function servicesIn(documents: readonly Document[]): Service[] {
  const isOverride = ({ name }: Document) => /override/i.test(name);
  const hasImages = (document: Document) => definitionsIn(document).every(({ tree }) => at(tree, "image"));
  const rank = (document: Document) => Number(isOverride(document)) * 2 + Number(!hasImages(document));
  const services: { document: Document; layers: Layer[] }[] = [];
  for (const document of documents.toSorted((a, b) => rank(a) - rank(b))) {
    for (const layer of definitionsIn(document)) {
      const patches = isOverride(document) || !at(layer.tree, "image");
      const base = services.find(
        (service) => patches && service.document.folder === document.folder && service.layers[0]?.name === layer.name,
      );
      if (base) base.layers.push(layer);
      else services.push({ document, layers: [layer] });
    }
  }
  return services.map(({ document, layers }) => assemble(layers, document));
}

function definitionsIn({ file, trees }: Pick<Document, "file" | "trees">): Layer[] {
  return trees.flatMap((root) =>
    [...(at(root, "services")?.fields ?? [])].map(([name, tree]) => ({ name, tree, file })),
  );
}

function withAncestors(layer: Layer, siblings: Layer[], document: Document, depth = 0): Layer[] {
  const parent = at(layer.tree, "extends");
  if (!parent) return [layer];
  const path = at(parent, "file")?.text;
  const source = path === undefined ? undefined : document.neighbour(path);
  const others = source ? definitionsIn({ file: source.file, trees: parseYaml(source) }) : path ? [] : siblings;
  const base = others.find(({ name }) => name === (parent.text ?? at(parent, "service")?.text));
  if (!base || depth > MAX_EXTENDS) {
    const hint = "Let Compose resolve it: docker compose config | kafka-chaos inspect -";
    refuse({ file: layer.file, line: parent.line }, "the service that this one extends cannot be found", hint);
  }
  return [...withAncestors(base, others, document, depth + 1), layer];
}

function assemble(own: Layer[], document: Document): Service {
  const layers = own.flatMap((layer) => withAncestors(layer, definitionsIn(document), document));
  const dotEnv = document.neighbour(".env");
  const variables = byKey(dotEnv ? parseEnvFile(dotEnv) : []);
  const fill = (text: string) => interpolate(text, variables);
  const filled = (entry: Entry): Entry => {
    const text = fill(entry.text ?? UNRESOLVED);
    const variable = variables.get(/^\$\{?(\w+)[^$]*$/.exec(entry.text ?? "")?.[1] ?? "");
    // Left as a variable, as the rest of the text can still be of use: a voter's id, an image's name.
    return { ...entry, text: text.replaceAll(UNRESOLVED, "$UNSET"), site: variable?.site ?? entry.site };
  };
  const last = (...path: string[]) => {
    const layer = layers.findLast(({ tree }) => at(tree, ...path));
    const tree = at(layer?.tree, ...path);
    return layer && tree && { file: layer.file, tree };
  };
  const scalar = (...path: string[]) => {
    const found = last(...path);
    const site: Site | undefined = found && { format: "yaml", file: found.file, line: found.tree.line };
    return site && filled({ key: path.join("."), text: found?.tree.text ?? null, site });
  };

  const envFiles = layers.flatMap(({ tree, file }) =>
    listAt(tree, "env_file").map((item) => ({
      source: document.neighbour(fill(item.text ?? at(item, "path")?.text ?? "")),
      site: { format: "yaml", file, line: item.line } as const,
    })),
  );
  const replacing = layers.findLastIndex(({ tree }) => /^!(override|reset)$/.test(at(tree, "environment")?.tag ?? ""));
  const environment = [
    ...envFiles.flatMap(({ source }) => (source ? parseEnvFile(source) : [])),
    ...layers.slice(Math.max(0, replacing)).flatMap(environmentOf),
  ];
  const top = own.at(-1) as Layer;
  return {
    name: top.name,
    image: scalar("image"),
    replicas: scalar("deploy", "replicas") ?? scalar("scale"),
    environment: byKey(environment.map(filled)),
    command: [last("entrypoint"), last("command")].flatMap((found) =>
      (found?.tree.items ?? (found ? [found.tree] : [])).map((word) =>
        embeddedSource(found?.file ?? top.file, { ...word, text: fill(word.text ?? "") }),
      ),
    ),
    mounts: new Map(layers.flatMap(({ tree }) => listAt(tree, "volumes").map((volume) => mountOf(volume, fill)))),
    unreadAt: envFiles.find(({ source }) => !source)?.site,
    site: environmentSite(top),
    document,
  };
}

function listAt(tree: Tree, key: string): Tree[] {
  const list = at(tree, key);
  return list?.items ?? (list?.text ? [list] : []);
}

function mountOf(volume: Tree, fill: (text: string) => string): [string, string] {
  const [source, target] = volume.text
    ? fill(volume.text).split(/(?<!^\w):/)
    : ["source", "target"].map((key) => fill(at(volume, key)?.text ?? ""));
  return [target ?? "", source ?? ""];
}

function environmentSite({ name, tree, file }: Layer): Site {
  const environment = at(tree, "environment");
  const format = environment?.items ? "env-list" : "env-map";
  return { format, file, line: (environment ?? tree).line, path: ["services", name, "environment"] };
}

/** A name with no value is passed through from the shell, like `${NAME}`. */
function environmentOf(layer: Layer): Entry[] {
  const home = environmentSite(layer);
  const environment = at(layer.tree, "environment");
  if (environment?.text) refuse(home, "environment must be a map or a list", "Write NAME: VALUE, or - NAME=VALUE.");
  const entry = (key: string, text: string | null | undefined, line?: number): Entry => ({
    key,
    text: text === undefined ? `$${key}` : text,
    site: { ...home, line, path: [...(home.path ?? []), key] },
  });
  const listed = (environment?.items ?? []).map(({ text, line }) => {
    if (text === undefined) refuse({ ...home, line }, "an environment list holds only text", "Write - NAME=VALUE.");
    const [key = "", ...value] = text.split("=");
    return entry(key, value.length > 0 ? value.join("=") : undefined, line);
  });
  const mapped = entriesAt(layer.tree, layer.file, "environment").map(({ key, text, site }) =>
    entry(key, text === "" ? at(environment, key)?.text : text, site.line),
  );
  return [...listed, ...mapped];
}
