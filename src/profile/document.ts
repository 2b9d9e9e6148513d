import type { Problem } from "../model/errors.ts";
import type { Entry } from "./entry.ts";
import { parseJson } from "./syntax/json.ts";
import type { Source } from "./syntax/lines.ts";
import { fieldsIn, type Located, locate, sourceIn } from "./syntax/located.ts";
import { parseYaml } from "./syntax/parse-yaml.ts";
import { looksLikeProperties, parseProperties } from "./syntax/properties.ts";
import { at, entriesAt, type Tree } from "./syntax/yaml.ts";
import { refuse } from "./value.ts";

export interface InputFile extends Source {
  /** Its own name: the file's base name, or its key in a ConfigMap. */
  name: string;
  /** Files in one folder can belong together, as a Spring application's do. */
  folder: string;
  /** The same however the file was reached. */
  id: string;
  /** Unless it was named, it lies among files that have nothing to do with Kafka: at a named folder's top, or deeper. */
  found: "named" | "top" | "deeper";
  /** A file that this one refers to, if it can be read. */
  neighbour(path: string): InputFile | undefined;
  hasFolder(path: string): boolean;
  /** The names in a folder, by its path from this file's. */
  namesIn?(path: string): string[];
  container?: InputFile;
  /** Of resources that Kustomize built: the id of their kustomization. */
  overlay?: string;
}

export interface Document extends InputFile {
  /** "text" is what a terminal shows or a shell runs, and anything else. */
  syntax: "yaml" | "json" | "hcl" | "properties" | "text";
  trees: Tree[];
  /** Of a properties file, or the top level of a YAML file. */
  entries: Entry[];
}

export interface Opened {
  file: InputFile;
  /** The file itself, and then those in its ConfigMaps. Empty when it has `problems`. */
  documents: Document[];
  problems: Problem[];
}

const TEMPLATES = [
  {
    pattern: /^[^#\n]*\{\{[^}\n]*\.(Values|Release|Chart)\b|^[ \t]*\{\{-? *(if|range|with|end|include|define)\b/m,
    message: "this is a Helm template, whose values are not filled in",
    hint: "Render it first: helm template RELEASE CHART | kafka-chaos inspect -",
  },
  {
    pattern: /^[ \t]*(\{%-? *(if|for|set|include|block)\b|<%[^=])/m,
    message: "this is a template, whose logic decides which lines count",
    hint: "Pass the file that it renders to.",
  },
];
/** Each of `TEMPLATES` needs one of these marks, which are much quicker to look for. */
const TEMPLATE_MARK = /\{[{%]|<%/;

const DESCRIBE_OUTPUT = /^[ \t]*(Topic: ?\S+\s+(TopicId|Partition)|(All|Dynamic|Default) configs for )/m;
const TOOL_COMMAND = /^[^#!\n]*(kafka-(topics|configs)(\.sh|\.bat)?["']?[ \t]+[-\\$"^`–—]|--topic[ =])/m;
const NESTED_YAML = /^(apiVersion:|["']?[\w.-]+["']?:[ \t]*(&\S+ *)?(#.*)?\n([ \t]*(#.*)?\n)*([ \t]+|- )[^\s=]+:\s)/m;
const JSON_START = /^\s*(\/\/.*\n\s*)*(\[\s*)?\{\s*"/;

const HCL_NAME = /\.(tf|tofu|tfvars(\.json)?)$/i;
const HCL_BLOCK = /^(resource|module|provider|data|variable)( +"[^"\n]+")+ *\{/m;

/** Scripts and templates can hold Terraform too, so only a file that was named is judged by its content. */
export function isHcl({ name, text, found }: InputFile): boolean {
  return HCL_NAME.test(name) || (found === "named" && !text.startsWith("#!") && HCL_BLOCK.test(text));
}

export const APP_SETTINGS_FILE = /^appsettings(?:\.(.+))?\.json$/i;

function isAppSettings({ name, text, found }: InputFile): boolean {
  const looksLikeThem =
    /^\s*[{/]/.test(text) && /"BootstrapServers"\s*:/i.test(text) && !/"(apiVersion|Resources)"/.test(text);
  return APP_SETTINGS_FILE.test(name) || (found === "named" && looksLikeThem);
}

function syntaxOf({ name, text }: InputFile): Document["syntax"] {
  if (text.startsWith("#!/") || /\.(sh|bash)$/i.test(name) || DESCRIBE_OUTPUT.test(text)) return "text";
  if (JSON_START.test(text) || NESTED_YAML.test(text)) return "yaml";
  if (/\.ya?ml$|^Kustomization$/i.test(name) && /^[^=\n]+:(\s|$)/m.test(text)) return "yaml";
  return TOOL_COMMAND.test(text) ? "text" : "properties";
}

const BITNAMIS_IMAGE = /^ +repository: ["']?\S*bitnami\w*\/kafka\b/m;
const STARTS_BLOCK = /^ *(- +)?[\w.-]+: +[|>][-+\d]*\s*(#.*)?$/;
const KAFKAS_CONFIG = /^\s*(config|extraConfig|secretConfig|overrideConfiguration|value):/;

/**
 * A chart fills in the expressions in its values, but the file itself is plain YAML. Logic within a block of text is the
 * chart's too, and matters only where the block holds Kafka's settings. Lines keep their numbers.
 */
function withoutChartsOwn({ name, text }: InputFile): string {
  const isValues = (/values.*\.ya?ml$/i.test(name) || BITNAMIS_IMAGE.test(text)) && !/^kind:/m.test(text);
  if (!isValues) return text;
  let keyIndent = Number.POSITIVE_INFINITY;
  const lines = text.split("\n").map((line) => {
    if (line.trim() === "" || line.search(/\S/) > keyIndent) return "";
    // The exporter under `metrics` has a `config` of its own.
    const opens = /^ *metrics:\s*$/.test(line) || (STARTS_BLOCK.test(line) && !KAFKAS_CONFIG.test(line));
    keyIndent = opens ? line.search(/[^\s-]/) : Number.POSITIVE_INFINITY;
    return line.replace(/\.(Values|Release|Chart)\b/g, "");
  });
  return lines.join("\n");
}

/** Parses a file, and after it any files that it carries in ConfigMaps. */
export function openDocuments(input: InputFile): Document[] {
  if (input.text.includes("\0")) refuse(input, "not a text file: it has NUL bytes", "Check the path.");
  // Its strings may hold any other language's templates. Its reader parses it, along with the rest of its module.
  if (isHcl(input)) return [{ ...input, syntax: "hcl", trees: [], entries: [] }];
  const own = withoutChartsOwn(input);
  for (const { pattern, message, hint } of TEMPLATE_MARK.test(own) ? TEMPLATES : []) {
    const index = own.search(pattern);
    if (index === -1) continue;
    refuse({ file: input.file, line: input.lineOf(own.slice(0, index).split("\n").length - 1) }, message, hint);
  }
  if (isAppSettings(input)) return [{ ...input, syntax: "json", trees: [parseJson(input)], entries: [] }];
  const syntax = syntaxOf(input);
  if (syntax === "yaml") {
    const trees = parseYaml(input).flatMap(unwrapList);
    const entries = trees.length === 1 ? trees.flatMap((tree) => entriesAt(tree, input.file)) : [];
    return [{ ...input, syntax, trees, entries }, ...trees.flatMap((tree) => configMapFiles(tree, input))];
  }
  const entries = syntax === "properties" ? parseProperties(input) : [];
  if (entries.length > 0 && looksLikeProperties(entries, input.text)) return [{ ...input, syntax, trees: [], entries }];
  return [{ ...input, syntax: "text", trees: [], entries: [] }];
}

export function unwrapList(tree: Tree): Tree[] {
  const items = at(tree, "kind")?.text?.endsWith("List") ? at(tree, "items")?.items : tree.items;
  return items ?? [tree];
}

export function configMapFiles(tree: Tree, container: InputFile): Document[] {
  if (at(tree, "kind")?.text !== "ConfigMap") return [];
  return fieldsIn(locate(tree, container.file), "data")
    .filter(
      ([name, { tree }]) =>
        /^application/.test(name) || /kafka|replica|broker|acks|bootstrap|log\.dir/i.test(tree.text ?? ""),
    )
    .flatMap(([name, content]) => openDocuments(carriedFile(tree, container, name, content)));
}

/** One key of a ConfigMap, as the file that a pod would see. */
export function carriedFile(configMap: Tree, container: InputFile, name: string, content: Located): InputFile {
  return {
    ...sourceIn(content),
    name,
    folder: `${container.file}:${configMap.line}`,
    id: carriedId(configMap, container, name),
    found: "deeper",
    hasFolder: () => false,
    neighbour: () => undefined,
    container,
  };
}

export function carriedId({ line }: Tree, container: InputFile, name: string): string {
  return `${container.id}:${line}:${name}`;
}

/** Names the one order in which a file's commands and output happened. */
export function sequenceOf({ file, lineOf }: Source): string {
  return `${file}:${lineOf(0)}`;
}
