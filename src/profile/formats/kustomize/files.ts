import { InvalidFileError } from "../../../model/errors.ts";
import { type InputFile, unwrapList } from "../../document.ts";
import { type Located, locate, sourceIn } from "../../syntax/located.ts";
import { parseYaml } from "../../syntax/parse-yaml.ts";
import type { Tree } from "../../syntax/yaml.ts";
import type { Step } from "./built.ts";

export const FILE_NAMES = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

export function kustomizationIn(folder: string, from: InputFile): InputFile | undefined {
  return FILE_NAMES.flatMap((name) => from.neighbour(`${folder}/${name}`) ?? [])[0];
}

function unlessBroken(parse: () => Tree[]): Tree[] | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof InvalidFileError) return undefined;
    throw error;
  }
}

/** The resources in a file. Undefined if it cannot be parsed. */
export function treesOf(file: InputFile): Tree[] | undefined {
  return unlessBroken(() => parseYaml(file).flatMap(unwrapList));
}

/** A file that a kustomization names, which thereby is no input of its own. */
export function partAt(path: string | undefined, { file, build }: Step): InputFile | undefined {
  const part = path === undefined ? undefined : file.neighbour(path);
  if (part) build.files.set(part.id, part);
  return part;
}

/** The YAML documents in a scalar. Undefined if they cannot be parsed. */
export function yamlIn(scalar: Located): Located[] | undefined {
  return unlessBroken(() => parseYaml(sourceIn(scalar)))?.map((tree) => locate(tree, scalar.file));
}

/** The YAML documents in the file that a scalar names. Undefined if they cannot be read. */
export function yamlAt(path: Located | undefined, step: Step): Located[] | undefined {
  const part = partAt(path?.tree.text, step);
  return part && unlessBroken(() => parseYaml(part))?.map((tree) => locate(tree, part.file));
}

/** Some lists take either a file's name or its content. */
export function yamlInOrAt(scalar: Located, step: Step): Located[] | undefined {
  return /\n|^\s*\{/.test(scalar.tree.text ?? "") ? yamlIn(scalar) : yamlAt(scalar, step);
}
