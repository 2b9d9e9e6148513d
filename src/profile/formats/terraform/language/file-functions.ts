import { isAbsolute } from "node:path";
import type { Site } from "../../../profile.ts";
import { parseTemplate } from "../../../syntax/hcl/parse.ts";
import { parseYaml } from "../../../syntax/parse-yaml.ts";
import type { Call, Functions } from "./call.ts";
import { linesOf } from "./lines.ts";
import { doubt, joined, primitive, type Term, termOfTree, textOf } from "./terms.ts";

const MISSING = "a file that is not there";

function opened(path: Term | undefined, { open }: Call) {
  const text = textOf(path);
  return text === undefined || isAbsolute(text) ? undefined : open(text);
}

/** JSON is YAML too. */
export function decoded(
  [term]: Term[],
  { site, spend }: Pick<Call, "site" | "spend">,
  format: "yaml" | "json",
): Term | undefined {
  if (term?.kind === "map") return term;
  const text = textOf(term);
  if (!term || text === undefined) return undefined;
  const sites = linesOf(term).map((line) => line.site);
  const [tree] = parseYaml({ file: sites[0]?.file ?? site.file, text, lineOf: (index) => index + 1 });
  function siteAt(line: number, key?: string): Site {
    const { file, line: real } = sites[line - 1] ?? site;
    return { format, file, line: real, path: key === undefined ? undefined : [key] };
  }
  return tree && termOfTree(tree, siteAt, () => spend(1));
}

/** Functions that read other files and other syntaxes. */
export const FILE_FUNCTIONS: Functions = {
  file([path], call) {
    const source = opened(path, call);
    if (!source) return doubt(MISSING, call.site);
    const lines = source.text.split(/(?<=\n)/).map((line, index) => {
      return primitive(line, { format: "hcl", file: source.file, line: source.lineOf(index) });
    });
    return joined(lines, call.site);
  },
  templatefile([path, names], call) {
    const source = opened(path, call);
    const template = source && parseTemplate(source);
    if (!template) return doubt(MISSING, call.site);
    return names?.kind === "map" ? call.fill(template, names.fields) : undefined;
  },
  yamldecode: (operands, call) => decoded(operands, call, "yaml"),
  jsondecode: (operands, call) => decoded(operands, call, "json"),
  // Whatever takes JSON text decodes it again, so a map stands for its own encoding, and keeps its sites.
  jsonencode: ([term]) => (term?.kind === "map" ? term : undefined),
};
