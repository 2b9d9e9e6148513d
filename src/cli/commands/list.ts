import { type AddCommand, print } from "../context.ts";
import { addFilters } from "../options.ts";

interface ListOptions {
  grep?: string;
  tag?: string[];
  json?: boolean;
}

export const list: AddCommand = (program, context) => {
  addFilters(program.command("list"))
    .description("show scenarios")
    .argument("[paths...]", "files, folders or bundled scenarios (default: ./scenarios and the bundled ones)")
    .option("--json", "print JSON")
    .action(async (paths: string[], options: ListOptions) => {
      const { findScenarios, localAndBundledScenarios, selectScenarios } = await import("../../scenario/find.ts");
      const { formatListing, listEntry } = await import("../../scenario/listing.ts");
      const found = paths.length > 0 ? findScenarios(paths, context.cwd) : localAndBundledScenarios(context.cwd);
      const selected = selectScenarios(found, options);
      print(context, options.json ? JSON.stringify(selected.map(listEntry), null, 2) : formatListing(selected));
    });
};
