import { type AddCommand, print } from "../context.ts";

export const validate: AddCommand = (program, context) => {
  program
    .command("validate")
    .description("check scenario files, without Docker")
    .argument("[paths...]", "files, folders or bundled scenarios (default: ./scenarios)")
    .option("--print", "print each scenario with its defaults, globs and matrix spelled out")
    .action(async (paths: string[], options: { print?: boolean }) => {
      const { findScenarios } = await import("../../scenario/find.ts");
      const { summarize } = await import("../../scenario/listing.ts");
      const { toScenarioYaml } = await import("../../scenario/write.ts");
      const found = findScenarios(paths, context.cwd);
      if (options.print) context.stdout.write(found.map(({ plan }) => toScenarioYaml(plan)).join("---\n"));
      else for (const { plan, file } of found) print(context, `${file}: valid (${summarize(plan)})`);
    });
};
