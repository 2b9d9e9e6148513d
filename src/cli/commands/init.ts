import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf, UsageError } from "../../model/errors.ts";
import { packagePath } from "../../package-info.ts";
import { starterScenario } from "../../scenario/starter.ts";
import { type AddCommand, print } from "../context.ts";

const SCHEMA_FILE = "scenario.schema.json";

export const init: AddCommand = (program, context) => {
  program
    .command("init")
    .description("write a starter scenario")
    .argument("[file]", "where to write it", "scenarios/my-scenario.yaml")
    .action((file: string) => {
      if (!/\.ya?ml$/i.test(file)) {
        throw new UsageError(`"${file}" is not a YAML file's name`, "End it in .yaml, as in scenarios/outage.yaml.");
      }
      const path = resolve(context.cwd, file);
      if (existsSync(path)) throw new UsageError(`${file} already exists`, "Name another file: kafka-chaos init FILE");
      try {
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, starterScenario(schemaReference(dirname(path), context.cwd)), { flag: "wx" });
      } catch (error) {
        throw new UsageError(`Cannot write ${file}: ${messageOf(error)}`, "Check the path and its permissions.");
      }
      const argument = /^[\w./-]+$/.test(file) ? file : JSON.stringify(file);
      print(context, `Wrote ${file}\nRun it with: kafka-chaos run ${argument}`);
    });
};

/** Relative where the package is part of the project, so that the line holds in every checkout. */
function schemaReference(folder: string, cwd: string): string {
  const own = packagePath(SCHEMA_FILE);
  const installed = [...ancestorsOf(folder)].map((each) => join(each, "node_modules", "kafka-chaos", SCHEMA_FILE));
  const inProject = installed.find(existsSync) ?? (own.startsWith(join(cwd, sep)) ? own : undefined);
  const path = inProject && relative(folder, inProject).replaceAll(sep, "/");
  // The language server ends the reference at the first space.
  return path && !/\s/.test(path) ? path : pathToFileURL(own).href;
}

function* ancestorsOf(folder: string): Generator<string> {
  yield folder;
  if (dirname(folder) !== folder) yield* ancestorsOf(dirname(folder));
}
